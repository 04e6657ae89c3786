import { type CounterRow, TASK_COUNTERS, TASK_GROUP, type TaskCounter } from "../../../api/counters.ts";
import { LIMITS } from "../../../api/limits.ts";
import { present } from "../../../platform/assert.ts";
import { ExactSum } from "./exact-sum.ts";

/** A task's counters as pairs of a counter's number and a value, which is a tenth of the room of its rows. */
export type PackedCounters = readonly number[];

interface Counter {
  group: string;
  name: string;
  total: ExactSum;
}

const BUILT_IN = Object.keys(TASK_COUNTERS);

/** The job's counters: the sum over each task's winning attempt. */
export class CounterTotals {
  readonly #numbers = new Map<string, number>();
  readonly #counters: Counter[] = [];

  constructor() {
    // The framework's counters are always listed, even at zero.
    for (const name of BUILT_IN) this.#numberOf(TASK_GROUP, name);
  }

  get userCounters(): number {
    return this.#counters.length - BUILT_IN.length;
  }

  pack(rows: readonly CounterRow[]): PackedCounters {
    return rows.flatMap(([group, name, value]) => [this.#numberOf(group, name), value]);
  }

  add(packed: PackedCounters, sign: 1 | -1): void {
    for (const [counter, value] of this.#unpack(packed)) counter.total.add(sign * value);
  }

  of(name: TaskCounter): number {
    return this.#at(this.#numberOf(TASK_GROUP, name)).total.value;
  }

  /** The sums of one group's counters over some tasks, in the order of their names. */
  sumOver(tasks: readonly PackedCounters[], group: string): [name: string, value: number][] {
    const sums = new Map<string, ExactSum>();
    for (const packed of tasks) {
      for (const [counter, value] of this.#unpack(packed)) {
        if (counter.group !== group) continue;
        const sum = sums.get(counter.name) ?? new ExactSum();
        sum.add(value);
        sums.set(counter.name, sum);
      }
    }
    const rows = [...sums].map(([name, sum]): [string, number] => [name, sum.value]);
    return rows.sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** The name of one of these counters whose total is past what a double holds. */
  overflowedAmong(packed: PackedCounters): string | undefined {
    return this.#unpack(packed).find(([{ total }]) => !Number.isFinite(total.value))?.[0].name;
  }

  /** Drops counters past the limit or past a double's range, so that the failure report still validates. */
  get rows(): CounterRow[] {
    return this.#counters
      .slice(0, BUILT_IN.length + LIMITS.userCounters)
      .map(({ group, name, total }): CounterRow => [group, name, total.value])
      .filter(([, , value]) => Number.isFinite(value));
  }

  #unpack(packed: PackedCounters): [Counter, number][] {
    const pairs: [Counter, number][] = [];
    for (let i = 0; i < packed.length; i += 2)
      pairs.push([this.#at(packed[i]), present(packed[i + 1], "a packed counter's value")]);
    return pairs;
  }

  #at(number: number | undefined): Counter {
    return present(this.#counters[number ?? -1], "a packed counter");
  }

  #numberOf(group: string, name: string): number {
    const key = `${group.length}:${group}${name}`;
    const known = this.#numbers.get(key);
    if (known !== undefined) return known;
    const number = this.#counters.length;
    this.#numbers.set(key, number);
    this.#counters.push({ group, name, total: new ExactSum() });
    return number;
  }
}
