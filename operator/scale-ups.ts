import type { Pod, PoolKey } from "./core/model.ts";
import { poolKey } from "./core/pod-pools.ts";
import { isUnschedulable, obstacleDuring, SCALE_UP_MS, type ScaleUp } from "./core/scale-up.ts";
import { Inquiry } from "./inquiry.ts";

/**
 * The shapes of pod for which a node was lately said to be coming, over all jobs. The cluster autoscaler records no
 * Event for a later pod that fits on such a node.
 */
export class ComingNodes {
  readonly #heardAtMs = new Map<string, number>();

  hear(pod: Pod, scaleUp: ScaleUp | undefined, nowMs: number): void {
    for (const [shape, atMs] of this.#heardAtMs)
      if (nowMs - atMs >= SCALE_UP_MS) this.#heardAtMs.delete(shape);
    if (scaleUp === "underWay") this.#heardAtMs.set(shapeOf(pod), nowMs);
    if (scaleUp === "stalled") this.#heardAtMs.delete(shapeOf(pod));
  }

  hasOneFor(pod: Pod): boolean {
    return this.#heardAtMs.has(shapeOf(pod));
  }
}

/** Finds out whether an autoscaler answers a job's pods that have no node. */
export class ScaleUps {
  readonly #inquiry = new Inquiry<ScaleUp>();
  readonly #coming: ComingNodes;

  constructor(coming: ComingNodes) {
    this.#coming = coming;
  }

  get nextLookAtMs(): number {
    return this.#inquiry.nextLookAtMs;
  }

  look(pods: readonly Pod[], nowMs: number, ask: (pod: Pod) => Promise<ScaleUp | undefined>): Promise<void> {
    return this.#inquiry.look(pods.filter(isUnschedulable), nowMs, async (pod) => {
      const scaleUp = await ask(pod);
      this.#coming.hear(pod, scaleUp, nowMs);
      return scaleUp;
    });
  }

  /** The same pods, with what was found out. What holds for one pod holds for all that wait in its pool. */
  explain(pods: readonly Pod[]): Pod[] {
    const byPool = new Map<PoolKey, ScaleUp | undefined>();
    return pods.map((pod) => {
      if (pod.state.is !== "waiting" || !isUnschedulable(pod)) return pod;
      if (!byPool.has(poolKey(pod))) byPool.set(poolKey(pod), this.#scaleUpFor(pod));
      const obstacle = obstacleDuring(byPool.get(poolKey(pod)), pod.state.obstacle);
      return { ...pod, state: { is: "waiting", obstacle } };
    });
  }

  #scaleUpFor(pod: Pod): ScaleUp | undefined {
    return this.#inquiry.findingFor(pod)?.answer ?? (this.#coming.hasOneFor(pod) ? "underWay" : undefined);
  }
}

function shapeOf({ requests, placement }: Pod): string {
  return JSON.stringify([requests, placement]);
}
