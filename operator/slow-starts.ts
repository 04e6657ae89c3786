import type { Obstacle, Pod } from "./core/model.ts";
import { Inquiry } from "./inquiry.ts";

/** Finds out why a job's pods have a node and yet do not start. */
export class SlowStarts {
  readonly #inquiry = new Inquiry<Obstacle>();

  get nextLookAtMs(): number {
    return this.#inquiry.nextLookAtMs;
  }

  look(pods: readonly Pod[], nowMs: number, ask: (pod: Pod) => Promise<Obstacle | undefined>): Promise<void> {
    return this.#inquiry.look(pods.filter(isStarting), nowMs, ask);
  }

  /** The same pods, with what was found out about them. */
  explain(pods: readonly Pod[]): Pod[] {
    return pods.map((pod) => {
      const finding = this.#inquiry.findingFor(pod);
      if (!finding?.answer || finding.uid !== pod.uid || !isStarting(pod)) return pod;
      return { ...pod, state: { is: "waiting", obstacle: finding.answer } };
    });
  }
}

function isStarting({ node, state }: Pod): boolean {
  return node !== undefined && state.is === "waiting" && state.obstacle.kind === "Start";
}
