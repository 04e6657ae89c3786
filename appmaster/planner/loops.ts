import type { Loop } from "../../api/spec/dataflow.ts";

export interface Verdict {
  goesOn: boolean;
  warning?: string;
}

export function totalOf(counter: string, counters: readonly [name: string, value: number][]): number {
  return counters.filter(([name]) => name === counter).reduce((sum, [, value]) => sum + value, 0);
}

/** Whether another round follows this one. `counters` are those of all of the round's steps, in their order. */
export function verdictOn(
  loop: Pick<Loop, "maxRounds" | "while" | "above"> & { name: string },
  round: number,
  counters: readonly [name: string, value: number][],
): Verdict {
  const hasRoundsLeft = round + 1 < loop.maxRounds;
  if (loop.while === undefined) return { goesOn: hasRoundsLeft };
  const total = totalOf(loop.while, counters);
  const isHigh = total > loop.above;
  const goesOn = isHigh && hasRoundsLeft;
  const subject = `The loop that ends in the step ${loop.name}`;
  if (round === 0 && !counters.some(([name]) => name === loop.while)) {
    const warning = `${subject} never counted "${loop.while}" in round 0. Check that repeat.while and ctx.count name the same counter.`;
    return { goesOn, warning };
  }
  if (!isHigh || hasRoundsLeft) return { goesOn };
  const warning = `${subject} stopped after its ${loop.maxRounds} rounds with "${loop.while}" at ${total}, which is still above ${loop.above}. Raise repeat.maxRounds.`;
  return { goesOn, warning };
}
