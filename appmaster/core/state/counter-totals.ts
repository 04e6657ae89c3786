import {
  type CounterRow,
  RARE_TASK_COUNTERS,
  TASK_COUNTERS,
  TASK_GROUP,
  type TaskCounter,
} from "../../../api/counters.ts";
import { LIMITS } from "../../../api/limits.ts";
import { CounterPacker, type PackedCounters, pairsOf } from "../../../platform/counter-packer.ts";
import { ExactSum } from "./exact-sum.ts";

/** By the counters' numbers. */
type Sums = Map<number, ExactSum>;

const BUILT_IN = Object.keys(TASK_COUNTERS);

/** The job's counters: the sum over each task's winning attempt. */
export class CounterTotals {
  /** To pack counters is not yet to count them. */
  readonly packer = new CounterPacker();
  readonly #totals: Sums = new Map();

  constructor() {
    for (const name of BUILT_IN) sumIn(this.#totals, this.packer.numberOf(TASK_GROUP, name));
  }

  get userCounters(): number {
    return this.#totals.size - BUILT_IN.length;
  }

  add(packed: PackedCounters, sign: 1 | -1): void {
    for (const [number, value] of pairsOf(packed)) sumIn(this.#totals, number).add(sign * value);
  }

  of(name: TaskCounter): number {
    return sumIn(this.#totals, this.packer.numberOf(TASK_GROUP, name)).value;
  }

  /** The sums of one group's counters over some tasks, in the order of their names. */
  sumOver(tasks: readonly PackedCounters[], wanted: string): [name: string, value: number][] {
    const sums: Sums = new Map();
    for (const packed of tasks) for (const [number, value] of pairsOf(packed)) sumIn(sums, number).add(value);
    return this.#rowsOf(sums)
      .filter(([group]) => group === wanted)
      .map(([, name, value]): [string, number] => [name, value])
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** The name of one of these counters, which were added, whose total is past what a double holds. */
  overflowedAmong(packed: PackedCounters): string | undefined {
    const found = pairsOf(packed).find(([number]) => !Number.isFinite(sumIn(this.#totals, number).value));
    return found && this.packer.nameOf(found[0])[1];
  }

  /** Drops counters past the limit or past a double's range, so that the failure report still validates. */
  get rows(): CounterRow[] {
    return this.#rowsOf(this.#totals)
      .slice(0, BUILT_IN.length + LIMITS.userCounters)
      .filter(([, , value]) => Number.isFinite(value))
      .filter(([group, name, value]) => value !== 0 || group !== TASK_GROUP || !(name in RARE_TASK_COUNTERS));
  }

  #rowsOf(sums: Sums): CounterRow[] {
    return [...sums].map(([number, sum]) => [...this.packer.nameOf(number), sum.value]);
  }
}

function sumIn(sums: Sums, number: number): ExactSum {
  const known = sums.get(number);
  if (known) return known;
  const sum = new ExactSum();
  sums.set(number, sum);
  return sum;
}
