import type { Obstacle, Pod, PoolKey } from "./core/model.ts";
import { poolKey } from "./core/pod-pools.ts";

const FIRST_LOOK_MS = 2000;
const LONGEST_REST_MS = 15_000;

interface Suspect {
  uid: string;
  sinceMs: number;
  lookAtMs: number;
  obstacle?: Obstacle | undefined;
}

/**
 * Finds out why a job's pods have a node and yet do not start. It asks about one pod of each pool, ever more rarely,
 * since a watch would bring the operator every Event of the cluster.
 */
export class SlowStarts {
  readonly #suspects = new Map<PoolKey, Suspect>();

  get nextLookAtMs(): number {
    return Math.min(...[...this.#suspects.values()].map(({ lookAtMs }) => lookAtMs));
  }

  async look(
    pods: readonly Pod[],
    nowMs: number,
    ask: (pod: Pod) => Promise<Obstacle | undefined>,
  ): Promise<void> {
    const starting = pods.filter(isStarting);
    for (const [pool, { uid }] of this.#suspects) {
      if (!starting.some((pod) => pod.uid === uid)) this.#suspects.delete(pool);
    }
    for (const pod of starting) {
      const { uid } = pod;
      const pool = poolKey(pod);
      const suspect = this.#suspects.get(pool) ?? { uid, sinceMs: nowMs, lookAtMs: nowMs + FIRST_LOOK_MS };
      this.#suspects.set(pool, suspect);
      if (suspect.uid !== uid || nowMs < suspect.lookAtMs) continue;
      suspect.lookAtMs = nowMs + Math.min((nowMs - suspect.sinceMs) / 2, LONGEST_REST_MS);
      suspect.obstacle = await ask(pod);
    }
  }

  /** The same pods, with what was found out about them. */
  explain(pods: readonly Pod[]): Pod[] {
    return pods.map((pod) => {
      const suspect = this.#suspects.get(poolKey(pod));
      if (!suspect?.obstacle || suspect.uid !== pod.uid || !isStarting(pod)) return pod;
      return { ...pod, state: { is: "waiting", obstacle: suspect.obstacle } };
    });
  }
}

function isStarting({ node, state }: Pod): boolean {
  return node !== undefined && state.is === "waiting" && state.obstacle.kind === "Start";
}
