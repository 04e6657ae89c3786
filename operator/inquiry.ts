import type { Pod, PoolKey } from "./core/model.ts";
import { poolKey } from "./core/pod-pools.ts";

const FIRST_LOOK_MS = 2000;
const LONGEST_REST_MS = 15_000;

interface Suspect<Answer> {
  uid: string;
  sinceMs: number;
  lookAtMs: number;
  answer?: Answer | undefined;
}

/**
 * One question that only the Events of a job's pods can answer. It is asked about one pod of each pool, ever more
 * rarely, since a watch would bring the operator every Event of the cluster.
 */
export class Inquiry<Answer> {
  readonly #suspects = new Map<PoolKey, Suspect<Answer>>();

  get nextLookAtMs(): number {
    return Math.min(...[...this.#suspects.values()].map(({ lookAtMs }) => lookAtMs));
  }

  /** `pods` are all that raise the question now. */
  async look(
    pods: readonly Pod[],
    nowMs: number,
    ask: (pod: Pod) => Promise<Answer | undefined>,
  ): Promise<void> {
    for (const [pool, { uid }] of this.#suspects) {
      if (!pods.some((pod) => pod.uid === uid)) this.#suspects.delete(pool);
    }
    for (const pod of pods) {
      const { uid } = pod;
      const pool = poolKey(pod);
      const suspect = this.#suspects.get(pool) ?? { uid, sinceMs: nowMs, lookAtMs: nowMs + FIRST_LOOK_MS };
      this.#suspects.set(pool, suspect);
      if (suspect.uid !== uid || nowMs < suspect.lookAtMs) continue;
      suspect.lookAtMs = nowMs + Math.min((nowMs - suspect.sinceMs) / 2, LONGEST_REST_MS);
      suspect.answer = await ask(pod);
    }
  }

  /** Which pod of this one's pool was asked about, and the latest answer. */
  findingFor(pod: Pod): Pick<Suspect<Answer>, "uid" | "answer"> | undefined {
    return this.#suspects.get(poolKey(pod));
  }
}
