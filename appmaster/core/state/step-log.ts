import type { StepStatus } from "../../../api/status.ts";
import { present } from "../../../platform/assert.ts";
import type { GroupSpec } from "../stage-spec.ts";

interface Entry {
  name: string;
  rounds: number;
  startedAtMs?: number;
  endedAtMs?: number;
}

/** When each step ran, and how often. Its times count from 1970. */
export class StepLog {
  readonly #entries: Entry[];
  #current: number | undefined;
  #done = 0;

  constructor(names: readonly string[]) {
    this.#entries = names.map((name) => ({ name, rounds: 0 }));
  }

  /** Ends the work in hand, and begins that of `next`. Without one, all steps are done. */
  advance(next: GroupSpec | undefined, atMs: number): void {
    if (this.#current !== undefined) this.#at(this.#current).endedAtMs = atMs;
    this.#current = next?.step;
    this.#done = next ? next.stepsDone : this.#entries.length;
    if (next?.step === undefined) return;
    const entry = this.#at(next.step);
    entry.startedAtMs ??= atMs;
    entry.rounds = Math.max(entry.rounds, next.config.step.round + 1);
  }

  get statuses(): StepStatus[] {
    return this.#entries.map(({ name, rounds, startedAtMs, endedAtMs }, index) => {
      const startTime = timeOf(startedAtMs);
      if (index < this.#done)
        return { name, phase: "Succeeded", rounds, startTime, completionTime: timeOf(endedAtMs) };
      return { name, phase: index === this.#current ? "Running" : "Pending", rounds, startTime };
    });
  }

  #at(index: number): Entry {
    return present(this.#entries[index], `step ${index}`);
  }
}

function timeOf(atMs: number | undefined): string | undefined {
  return atMs === undefined ? undefined : new Date(atMs).toISOString();
}
