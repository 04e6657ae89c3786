import type { Role } from "../../../api/names.ts";
import type { AttemptRef } from "../../../platform/protocol/task.ts";

/** What really happened to one job, against which the programs' claims are checked. */
export class Ledger {
  readonly failedAttempts: Record<Role, number> = { map: 0, reduce: 0 };
  /** The highest `maxPods` that the job has had. */
  readonly mostPods: Record<Role, number> = { map: 0, reduce: 0 };
  /** The epochs that a stored status allowed to commit. */
  readonly commitEpochs = new Set<number>();
  /** The weight of the split that can never be mapped, in each group that has tried to. */
  readonly poisonedWeight = new Map<string, number>();
  succeededAttempts = 0;
  oomKills = 0;
  finishedAtMs: number | undefined;
  shuffleRequests = 0;
  partRequests = 0;
  readonly #failures = new Map<string, number>();
  readonly #succeededAtMs = new Map<string, number>();

  failuresOf(attempt: AttemptRef): number {
    return this.#failures.get(taskOf(attempt)) ?? 0;
  }

  /** When an attempt at the same task first succeeded. */
  succeededAtMs(attempt: AttemptRef): number | undefined {
    return this.#succeededAtMs.get(taskOf(attempt));
  }

  noteEnd(attempt: AttemptRef, failed: boolean, nowMs: number): void {
    if (failed) {
      this.failedAttempts[attempt.role]++;
      this.#failures.set(taskOf(attempt), this.failuresOf(attempt) + 1);
    } else {
      this.succeededAttempts++;
      this.#succeededAtMs.set(taskOf(attempt), this.succeededAtMs(attempt) ?? nowMs);
    }
  }
}

function taskOf({ stage, index }: AttemptRef): string {
  return `${stage} ${index}`;
}
