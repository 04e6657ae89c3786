/** What stands out in a report. The page runs this too, so it needs nothing of Node's. */
import type { AttemptRecord, Spread } from "../../api/report.ts";
import { present } from "../assert.ts";
import { stageId } from "../task-names.ts";

const FACTOR = 2;
export const MIN_LAG_MS = 2000;

/** Twice the usual stands out, unless the difference is too small to matter. */
export function standsOut(value: number, median: number, leastSurplus: number): boolean {
  return value > Math.max(FACTOR * median, median + leastSurplus);
}

/** The lower of two middle values is the median, so that one of two can stand out. */
export function spreadOf(values: readonly number[]): Spread | undefined {
  if (values.length === 0) return undefined;
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number =>
    present(sorted[Math.floor(share * (sorted.length - 1))], "a quantile");
  return { min: at(0), p25: at(0.25), median: at(0.5), p75: at(0.75), max: at(1) };
}

/** A reducer that waits for maps is not slow. */
export function workMs({ startMs, endMs, waitedMs = 0 }: AttemptRecord): number {
  return Math.max(endMs - startMs - waitedMs, 0);
}

/** A backup of a slow task is often as slow, and is not a second straggler. */
function isSlow(attempt: AttemptRecord, usual: Spread | undefined): boolean {
  if (!usual || attempt.outcome === "failed" || attempt.isBackup || attempt.isRestore) return false;
  return standsOut(workMs(attempt), usual.median, MIN_LAG_MS);
}

/** The attempts that did a task's whole work, which are what the others of a stage are measured by. */
export function successesByStage(attempts: readonly AttemptRecord[]): Map<string, AttemptRecord[]> {
  const byStage = new Map<string, AttemptRecord[]>();
  for (const attempt of attempts.filter(({ outcome, isRestore }) => outcome === "succeeded" && !isRestore)) {
    const stage = stageOf(attempt);
    const peers = byStage.get(stage) ?? [];
    peers.push(attempt);
    byStage.set(stage, peers);
  }
  return byStage;
}

/** By stage, since an attempt is slow only next to the others of its own. */
export type UsualTimes = ReadonlyMap<string, Spread | undefined>;

export function usualTimes(successes: ReadonlyMap<string, readonly AttemptRecord[]>): UsualTimes {
  return new Map([...successes].map(([stage, attempts]) => [stage, spreadOf(attempts.map(workMs))]));
}

export function markIfSlow(attempt: AttemptRecord, usualMs: UsualTimes): AttemptRecord {
  return isSlow(attempt, usualMs.get(stageOf(attempt))) ? { ...attempt, isStraggler: true } : attempt;
}

/** A first attempt that succeeded in the usual time. */
export function isOrdinary({ outcome, number, isStraggler }: AttemptRecord): boolean {
  return outcome === "succeeded" && number === 0 && !isStraggler;
}

/** Such as `map` or `rank.3.map`. A task's number means something only within its stage. */
export function stageOf({ step, round, purpose, role }: AttemptRecord): string {
  return stageId({ step, round, kind: purpose ?? role });
}

export function isSameTask(a: AttemptRecord, b: AttemptRecord): boolean {
  return a.task === b.task && stageOf(a) === stageOf(b);
}
