/** Which reducers have far more to do than the others. The page runs this too, so it needs nothing of Node's. */
import { KIB } from "../../api/limits.ts";
import type { AttemptRecord, HotKey, JobReport, Skew, SkewMeasure } from "../../api/report.ts";
import { MIN_LAG_MS, spreadOf, stageOf, standsOut, workMs } from "./analysis.ts";

const LEAST_SURPLUS: Record<SkewMeasure, number> = { bytes: 64 * KIB, records: 1000, workMs: MIN_LAG_MS };
const MEASURES = Object.keys(LEAST_SURPLUS) as SkewMeasure[];
const MOST_OF_A_STEP = 5;
/** A key is hot if it has this share of its reducer's records. */
const HOT_SHARE = 0.05;

type Reducer = AttemptRecord & { hotKeys?: HotKey[] | undefined };
type Amounts = Record<SkewMeasure, number | undefined>;
type Load = Omit<Skew, "excesses"> & { amounts: Amounts };

/** `attempts` are all of a job's, in the order of their starts. */
export function findSkew(attempts: readonly Reducer[]): Skew[] {
  const byStep = new Map<string | undefined, Skew[]>();
  for (const reducers of reducersByStage(attempts)) {
    const loads = reducers.map(loadOf);
    const skewed = skewAmong(loads, mediansOf(loads));
    if (skewed[0]) byStep.set(skewed[0].step, skewed);
  }
  return [...byStep.values()].flat();
}

/** A report from before `skew` is judged by its table of reducers, which may have only the largest. */
export function skewOf({ skew, reducers, spreads, step }: JobReport): Skew[] {
  if (skew) return skew;
  const loads = reducers.map(
    ([task, bytes, records]): Load => ({
      step: step?.name,
      round: step?.round,
      task,
      hotKeys: [],
      amounts: { bytes, records, workMs: undefined },
    }),
  );
  return skewAmong(loads, { ...mediansOf(loads), bytes: spreads.reduceBytes?.median });
}

/** One attempt stands for each task: the one that succeeded, or else the first that still runs. */
function reducersByStage(attempts: readonly Reducer[]): Reducer[][] {
  const stages = new Map<string, Map<number, Reducer>>();
  for (const attempt of attempts) {
    const { role, task, outcome } = attempt;
    if (role !== "reduce" || outcome === "failed" || outcome === "killed") continue;
    const stage = stageOf(attempt);
    const tasks = stages.get(stage) ?? new Map<number, Reducer>();
    if (outcome === "succeeded" || !tasks.has(task)) tasks.set(task, attempt);
    stages.set(stage, tasks);
  }
  return [...stages.values()].map((tasks) => [...tasks.values()]);
}

function loadOf(attempt: Reducer): Load {
  const { step, round, task, bytes, records, outcome, isRestore, hotKeys = [] } = attempt;
  return {
    step,
    round,
    task,
    isUnfinished: outcome !== "succeeded" || undefined,
    hotKeys: hotKeys.filter((hot) => hot.records >= HOT_SHARE * (records ?? 0)),
    amounts: { bytes, records, workMs: isRestore ? undefined : workMs(attempt) },
  };
}

/** A reducer's bytes are known once it has fetched them, but its records and its time only at its end. */
function mediansOf(loads: readonly Load[]): Amounts {
  const finished = loads.filter(({ isUnfinished }) => !isUnfinished);
  const medianOf = (among: readonly Load[], measure: SkewMeasure): number | undefined =>
    spreadOf(among.flatMap(({ amounts }) => amounts[measure] ?? []))?.median;
  return {
    bytes: medianOf(loads, "bytes"),
    records: medianOf(finished, "records"),
    workMs: medianOf(finished, "workMs"),
  };
}

function skewAmong(loads: readonly Load[], medians: Amounts): Skew[] {
  return loads
    .map(({ amounts, ...reducer }): Skew => ({ ...reducer, excesses: excessesOf(amounts, medians) }))
    .filter(({ excesses }) => excesses.length > 0)
    .sort((a, b) => severityOf(b) - severityOf(a))
    .slice(0, MOST_OF_A_STEP);
}

function excessesOf(amounts: Amounts, medians: Amounts): Skew["excesses"] {
  return MEASURES.flatMap((measure) => {
    const value = amounts[measure];
    const median = medians[measure];
    if (value === undefined || median === undefined) return [];
    return standsOut(value, median, LEAST_SURPLUS[measure]) ? [{ measure, value, median }] : [];
  });
}

function severityOf({ excesses }: Skew): number {
  return Math.max(...excesses.map(({ value, median }) => value / Math.max(median, 1)));
}
