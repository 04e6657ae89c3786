import type { JobReport, Skew, SkewMeasure } from "../../api/report.ts";
import { stageId } from "../../platform/task-names.ts";
import { bytes, count, duration, number } from "./words.ts";

const AMOUNTS: Record<SkewMeasure, (value: number) => string> = {
  bytes,
  records: (value) => count(value, "record"),
  workMs: duration,
};
const LIST = new Intl.ListFormat("en");

export function describeSkew({ step, round, task, isUnfinished, excesses, hotKeys }: Skew): string {
  const reducer = `${stageId({ step, round, kind: "reduce" })} ${task}`;
  const amounts = excesses.map(
    ({ measure, value, median }) => `${AMOUNTS[measure](value)} (median ${AMOUNTS[measure](median)})`,
  );
  const atLeast = isUnfinished ? "at least " : "";
  const keys = hotKeys.map(({ key, records }) => `${key} with ${atLeast}${count(records, "record")}`);
  const verb = isUnfinished ? "has not finished, and is already at" : "took";
  const hot = keys.length > 0 ? ` Hot ${keys.length === 1 ? "key" : "keys"}: ${LIST.format(keys)}.` : "";
  return `Skew: ${reducer} ${verb} ${LIST.format(amounts)}.${hot}`;
}

export function describeBalance({ reduce, reducers, omitted }: JobReport): string {
  const done = reducers.length + (omitted.reducers ?? 0);
  const sofar =
    done < (reduce?.total ?? 0)
      ? ` so far, with ${number(done)} of ${number(reduce?.total ?? 0)} finished`
      : "";
  return `No skew in bytes, records or time${sofar}.`;
}
