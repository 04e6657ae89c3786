import type { CounterRow } from "../api/counters.ts";
import { present } from "./assert.ts";
import type { Outcome } from "./protocol/task.ts";

/**
 * One task's counters, as the JSON of a flat list: a counter's number, its value, and so on. They are kept for every
 * task, and take some 6 bytes each, where a row takes over 100.
 */
export type PackedCounters = string;

export const NO_COUNTERS: PackedCounters = "[]";

/** An outcome that is kept for later, with its counters apart from it. */
export interface PackedOutcome {
  outcome: Outcome;
  counters: PackedCounters;
}

/** Numbers the counters of a job, so that each name is kept once. */
export class CounterPacker {
  readonly #numbers = new Map<string, Map<string, number>>();
  readonly #names: [group: string, name: string][] = [];

  pack(rows: readonly CounterRow[]): PackedCounters {
    const flat: number[] = [];
    for (const [group, name, value] of rows) flat.push(this.numberOf(group, name), value);
    return JSON.stringify(flat);
  }

  unpack(packed: PackedCounters): CounterRow[] {
    return pairsOf(packed).map(([number, value]) => [...this.nameOf(number), value]);
  }

  packOutcome(outcome: Outcome): PackedOutcome {
    const counters = "result" in outcome ? this.pack(outcome.result.counters) : NO_COUNTERS;
    return { outcome: withCounters(outcome, []), counters };
  }

  unpackOutcome({ outcome, counters }: PackedOutcome): Outcome {
    return withCounters(outcome, this.unpack(counters));
  }

  numberOf(group: string, name: string): number {
    const ofGroup = this.#numbers.get(group) ?? new Map<string, number>();
    const known = ofGroup.get(name);
    if (known !== undefined) return known;
    const number = this.#names.length;
    this.#names.push([group, name]);
    this.#numbers.set(group, ofGroup.set(name, number));
    return number;
  }

  nameOf(number: number): [group: string, name: string] {
    return present(this.#names[number], "a packed counter");
  }
}

export function pairsOf(packed: PackedCounters): [number: number, value: number][] {
  const flat: number[] = JSON.parse(packed);
  const pairs: [number, number][] = [];
  for (let i = 0; i < flat.length; i += 2)
    pairs.push([present(flat[i], "a counter's number"), present(flat[i + 1], "a counter's value")]);
  return pairs;
}

function withCounters(outcome: Outcome, counters: CounterRow[]): Outcome {
  return "result" in outcome ? { ...outcome, result: { ...outcome.result, counters } } : outcome;
}
