/** The map tasks that read entries of `spec.input`. */

import type { InputSpec } from "../../api/spec/input.ts";
import { present } from "../../platform/assert.ts";
import { unpackCuts } from "../../platform/packed-cuts.ts";
import {
  linesAnswerSchema,
  quotesAnswerSchema,
  splitsAnswerSchema,
} from "../../platform/protocol/questions.ts";
import type { Planner, Range, TaskSpec } from "../core/stage-spec.ts";
import { cutFile } from "./cutting.ts";
import { hostsOfModuleSplit, hostsOfSplit } from "./hosts.ts";
import { fileAt, type Plan } from "./plan.ts";
import { type CutFile, planSplits, type Split, splitSize } from "./splits.ts";
import { planSteadySplits } from "./steady-splits.ts";
import { ask, type StepRun } from "./step-run.ts";

/** Entries of `spec.input` that follow one another in a step's `from`. Their small files may share a split. */
export type Stretch = number[];

/** Returns the tasks of each stretch. */
export function* planInputTasks(
  run: StepRun,
  stretches: readonly Stretch[],
  splitBytes: number,
): Planner<TaskSpec[][]> {
  if (run.plan.config.sampleRecords !== undefined) return yield* planSampledTasks(run, stretches);
  const files = stretches.map((stretch) => filesOf(run.plan, stretch));
  if (run.code.inputFormat !== undefined) return yield* askForSplits(run, stretches, files);
  const lineCuts = yield* askForLineCuts(run, files.flat(), splitBytes);
  const cut = (number: number): CutFile =>
    cutFile(run.step, fileAt(run.plan, number), entryOf(run.plan, number), lineCuts.get(number));
  const splits = files.map((numbers) => splitsOf(run.plan, numbers, cut, splitBytes));
  yield* markQuotes(run, splits.flat(2));
  return splits.map((each) => each.map((split) => taskOfSplit(split, hostsOfSplit(split, run.plan.blocks))));
}

/** Under `--sample`, one task reads each entry from its start until it has enough, so no file has to be cut. */
function* planSampledTasks(run: StepRun, stretches: readonly Stretch[]): Planner<TaskSpec[][]> {
  const inputs = stretches.flat();
  const alone = inputs.map((input) => [input]);
  const files = alone.map((stretch) => filesOf(run.plan, stretch));
  const tasks =
    run.code.inputFormat === undefined
      ? files.map((numbers) => wholeFilesTask(run.plan, numbers))
      : yield* askForSplits(run, alone, files);
  const firstTasks = new Map(inputs.map((input, place) => [input, tasks[place]?.[0]]));
  return stretches.map((stretch) => stretch.flatMap((input) => firstTasks.get(input) ?? []));
}

/** None, if no file can hold a record. */
function wholeFilesTask(plan: Plan, files: readonly number[]): TaskSpec[] {
  const ranges = files
    .filter((number) => mayHoldRecord(plan, number))
    .map((number) => wholeFile(plan, number));
  return ranges.length > 0 ? [taskOfSplit(ranges)] : [];
}

export function mayHoldRecord(plan: Plan, file: number): boolean {
  return fileAt(plan, file).sizeBytes > 0 || entryOf(plan, file).format === "file";
}

/** The tasks of a plan that fixed them itself. */
export function fixedTasksOf({ splits, moduleSplits, hosts }: NonNullable<Plan["fixed"]>): TaskSpec[] {
  return (
    moduleSplits?.map(taskOfModuleSplit) ?? splits.map((split, index) => taskOfSplit(split, hosts?.[index]))
  );
}

/** The numbers of these entries' files, in the entries' order. */
export function filesOf({ files }: Plan, inputs: readonly number[]): number[] {
  const numbers: number[] = [];
  for (const input of inputs) {
    for (let number = firstFileOf(files, input); files[number]?.input === input; number++)
      numbers.push(number);
  }
  return numbers;
}

/** The files are in input order. They are searched by halves, since each of thousands of entries is looked up. */
function firstFileOf(files: Plan["files"], input: number): number {
  let low = 0;
  let high = files.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (fileAt({ files }, middle).input < input) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function wholeFile(plan: Plan, number: number): Range {
  return [number, 0, fileAt(plan, number).sizeBytes];
}

export function entryOf(plan: Plan, file: number): InputSpec {
  return present(plan.config.inputs[fileAt(plan, file).input], "a file's entry in spec.input");
}

/** Even an empty split is some work. */
export function taskOfSplit(ranges: Split, hosts?: string[]): TaskSpec {
  return { sizeBytes: Math.max(splitSize(ranges), 1), ranges, hosts };
}

function taskOfModuleSplit(split: unknown): TaskSpec {
  return { sizeBytes: 1, split, hosts: hostsOfModuleSplit(split) };
}

function splitsOf(
  plan: Plan,
  numbers: readonly number[],
  cut: (file: number) => CutFile,
  splitBytes: number,
): Split[] {
  const numberAt = (place: number): number => present(numbers[place], "the file of a split");
  const files = numbers.map(cut);
  const splits = plan.keyed
    ? planSteadySplits(files, splitBytes, (place) => fileAt(plan, numberAt(place)).path)
    : planSplits(files, splitBytes);
  for (const range of splits.flat()) range[0] = numberAt(range[0]);
  return splits;
}

/** These stages read files alone, so they need neither the step's functions nor its broadcasts. */
function withoutCode(run: StepRun): StepRun {
  return { ...run, code: { inputFormat: run.code.inputFormat }, broadcasts: [] };
}

function* askForSplits(
  run: StepRun,
  stretches: readonly Stretch[],
  files: readonly number[][],
): Planner<TaskSpec[][]> {
  const tasks = files.map((numbers, place) => {
    const ranges = numbers.map((number) => wholeFile(run.plan, number));
    return { ...taskOfSplit(ranges), inputs: stretches[place] };
  });
  const answers = yield* ask(withoutCode(run), { kind: "splits" }, tasks);
  const splits = answers.map((answer) => splitsAnswerSchema.parse(answer));
  if (splits.some((each) => each.length === 0)) run.warn("inputFormat gave no splits.");
  return splits.map((each) => each.map(taskOfModuleSplit));
}

/** Returns the cuts by the number of their file. */
function* askForLineCuts(
  run: StepRun,
  files: readonly number[],
  splitBytes: number,
): Planner<Map<number, number[]>> {
  const { plan } = run;
  const counted = files.filter((number) => entryOf(plan, number).linesPerSplit !== undefined);
  const splits = splitsOf(
    plan,
    counted,
    (number) => ({ sizeBytes: fileAt(plan, number).sizeBytes, cuts: [] }),
    splitBytes,
  );
  const answers = yield* ask(
    withoutCode(run),
    { kind: "lines" },
    splits.map((split) => taskOfSplit(split)),
  );
  const packed = answers.flatMap((answer) => linesAnswerSchema.parse(answer));
  return new Map(
    splits.flat().map(([number], place) => [number, unpackCuts(present(packed[place], "a file's cuts"))]),
  );
}

function mayHoldLineEnds({ format, csv }: InputSpec): boolean {
  return format === "csv" && (csv?.quote !== "" || Boolean(csv.escape));
}

/** A guess at whether a range of CSV starts inside quotes can be wrong in silence, so the ranges before it are read. */
function* markQuotes(run: StepRun, ranges: readonly Range[]): Planner {
  const { plan } = run;
  const isFollowed = ([number, , end]: Range): boolean =>
    end < fileAt(plan, number).sizeBytes && mayHoldLineEnds(entryOf(plan, number));
  const tasks = ranges.filter(isFollowed).map(([number, start, end]) => taskOfSplit([[number, start, end]]));
  const answers = yield* ask(withoutCode(run), { kind: "quotes" }, tasks);
  const endings = answers.flatMap((answer) => quotesAnswerSchema.parse(answer)).values();
  let inQuotes = false;
  for (const range of ranges) {
    if (inQuotes) range[3] = true;
    if (!isFollowed(range)) {
      inQuotes = false;
      continue;
    }
    const [fromOutside, fromInside] = present(endings.next().value, "how a range of CSV ends");
    inQuotes = inQuotes ? fromInside : fromOutside;
  }
}
