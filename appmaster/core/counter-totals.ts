import {
  type CounterRow,
  isBuiltInGroup,
  TASK_COUNTERS,
  TASK_GROUP,
  type TaskCounter,
} from "../../api/counters.ts";
import { LIMITS } from "../../api/limits.ts";

/** A task's counters as pairs of a counter's number and a value, which is a tenth of the room of its rows. */
export type PackedCounters = readonly number[];

/** The job's counters: the sum over each task's winning attempt. */
export class CounterTotals {
  readonly #numbers = new Map<string, number>();
  readonly #names: [group: string, name: string][] = [];
  readonly #totals: number[] = [];
  userCounters = 0;

  constructor() {
    // The framework's counters are always listed, even at zero.
    for (const name of Object.keys(TASK_COUNTERS)) this.#numberOf(TASK_GROUP, name);
  }

  pack(rows: readonly CounterRow[]): PackedCounters {
    return rows.flatMap(([group, name, value]) => [this.#numberOf(group, name), value]);
  }

  add(packed: PackedCounters, sign: 1 | -1): void {
    for (let i = 0; i < packed.length; i += 2) {
      const number = packed[i] ?? 0;
      this.#totals[number] = (this.#totals[number] ?? 0) + sign * (packed[i + 1] ?? 0);
    }
  }

  of(name: TaskCounter): number {
    return this.#totals[this.#numberOf(TASK_GROUP, name)] ?? 0;
  }

  /** Without those past the limit, or the report that the job failed of them would itself be refused. */
  get rows(): CounterRow[] {
    return this.#names
      .slice(0, Object.keys(TASK_COUNTERS).length + LIMITS.userCounters)
      .map(([group, name], number) => [group, name, this.#totals[number] ?? 0]);
  }

  #numberOf(group: string, name: string): number {
    const key = `${group.length}:${group}${name}`;
    const known = this.#numbers.get(key);
    if (known !== undefined) return known;
    if (!isBuiltInGroup(group)) this.userCounters++;
    this.#numbers.set(key, this.#names.length);
    this.#totals.push(0);
    return this.#names.push([group, name]) - 1;
  }
}
