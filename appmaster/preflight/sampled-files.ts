import type { JobSpec } from "../../api/spec.ts";
import { stepsOf } from "../../api/steps.ts";
import type { InputFile } from "../planner/plan.ts";

/** A file that has bytes may still hold no record, as one with only a header does. */
const SPARE_FILES = 1000;

/** The files that may hold the first records of each input. What is broadcast stays whole, or a join would lose rows. */
export function sampledFiles(spec: JobSpec, files: readonly InputFile[], records: number): InputFile[] {
  const broadcasts = stepsOf(spec).flatMap(({ broadcast }) => broadcast);
  const whole = new Set(broadcasts.filter(({ kind }) => kind === "input").map(({ index }) => index));
  const taken = new Map<number, number>();
  return files.filter(({ input, sizeBytes }) => {
    const before = taken.get(input) ?? 0;
    if (sizeBytes > 0) taken.set(input, before + 1);
    return whole.has(input) || before < records + SPARE_FILES;
  });
}
