import type { Role } from "../../../api/names.ts";
import type { AttemptRef } from "../../../platform/protocol/task.ts";

export class Violation extends Error {}

export function must(holds: unknown, invariant: string): asserts holds {
  if (!holds) throw new Violation(invariant);
}

/** What really happened to one job, against which the programs' claims are checked. */
export class Ledger {
  readonly failedAttempts: Record<Role, number> = { map: 0, reduce: 0 };
  /** The highest `maxPods` that the job has had. */
  readonly mostPods: Record<Role, number> = { map: 0, reduce: 0 };
  /** The epochs that a stored status allowed to commit. */
  readonly commitEpochs = new Set<number>();
  readonly mapFinishedAtMs = new Map<number, number>();
  finishedAtMs: number | undefined;
  shuffleRequests = 0;
  heartbeats = 0;
  readonly #failures = new Map<string, number>();

  failuresOf({ role, index }: Pick<AttemptRef, "role" | "index">): number {
    return this.#failures.get(`${role} ${index}`) ?? 0;
  }

  noteEnd(attempt: AttemptRef, failed: boolean, nowMs: number): void {
    const { role, index } = attempt;
    if (failed) {
      this.failedAttempts[role]++;
      this.#failures.set(`${role} ${index}`, this.failuresOf(attempt) + 1);
    } else if (role === "map" && !this.mapFinishedAtMs.has(index)) {
      this.mapFinishedAtMs.set(index, nowMs);
    }
  }
}
