/** Which of a step's input the map runs on, to find the cut points of `sort.total`. */
import { KIB, MIB } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import type { Range, TaskSpec } from "../core/stage-spec.ts";
import { isSplittable } from "./cutting.ts";
import { entryOf, taskOfSplit } from "./input-tasks.ts";
import { fileAt, type Plan } from "./plan.ts";
import { splitSize } from "./splits.ts";
import type { StepRun } from "./step-run.ts";

/** Even in an input that is sorted already, a part's size is then off by at most a 32nd. */
const WINDOWS_PER_PART = 32;
const MIN_WINDOWS = 512;
const WINDOW_BYTES = 16 * KIB;
const MIN_WHOLE_TASKS = 100;

const KEYS_PER_PART = 1000;
const MAX_KEYS = 500_000;
const KEYS_PER_TASK = { least: 16, most: 4000 };
const TASK_LIMITS = { bytes: 64 * MIB, ranges: 1000 };

export function planSample(
  run: StepRun,
  maps: readonly TaskSpec[],
  reducers: number,
): { tasks: TaskSpec[]; keysPerTask: number } {
  const wantedKeys = Math.min(KEYS_PER_PART * reducers, MAX_KEYS);
  // Under `--sample` the maps read little, and windows would lie in records that they never see.
  if (run.plan.config.sampleRecords !== undefined)
    return { tasks: [...maps], keysPerTask: KEYS_PER_TASK.most };
  const hasModuleSplits = maps.some((task) => "split" in task);
  const tasks = hasModuleSplits ? someWhole(maps, reducers) : someOfEach(run, maps, reducers, wantedKeys);
  const keysPerTask = Math.ceil(wantedKeys / tasks.length);
  return { tasks, keysPerTask: Math.min(Math.max(keysPerTask, KEYS_PER_TASK.least), KEYS_PER_TASK.most) };
}

/** A module's splits have no bytes to cut at, so some are read whole. */
function someWhole(maps: readonly TaskSpec[], reducers: number): TaskSpec[] {
  const length = Math.min(maps.length, Math.max(MIN_WHOLE_TASKS, 4 * reducers));
  return Array.from({ length }, (_, i) =>
    present(maps[Math.floor(((i + 0.5) * maps.length) / length)], "a sampled map"),
  );
}

/** The same share of all that the step reads. A step's result cannot be cut finely, so it is read whole and thinned. */
function someOfEach(
  run: StepRun,
  maps: readonly TaskSpec[],
  reducers: number,
  wantedKeys: number,
): TaskSpec[] {
  const ranges = maps.flatMap((task) => task.ranges ?? []);
  const ofParts = maps.filter(({ part }) => part);
  const totalBytes = ofParts.reduce((sum, { sizeBytes }) => sum + sizeBytes, splitSize(ranges));
  const strideBytes = Math.floor(totalBytes / Math.max(MIN_WINDOWS, WINDOWS_PER_PART * reducers));
  const isAll = strideBytes < 2 * WINDOW_BYTES;
  const windows = isAll ? ranges : windowsOf(run.plan, ranges, strideBytes);
  const share = isAll ? undefined : WINDOW_BYTES / strideBytes;
  return [
    ...intoTasks(run, windows, Math.ceil(wantedKeys / KEYS_PER_TASK.most)),
    ...ofParts.map(({ sizeBytes, part }) => ({ sizeBytes, part: part && { ...part, share } })),
  ];
}

/** Evenly spaced windows over these ranges. One that cannot be cut to them is read whole, and thinned. */
function windowsOf(plan: Plan, ranges: readonly Range[], strideBytes: number): Range[] {
  let offset = 0;
  return ranges.flatMap((range) => {
    const [file, start, end, inQuotes] = range;
    const windows = windowsIn(range, offset, strideBytes);
    offset += end - start;
    if (windows.length === 0 || startsAnywhere(plan, file)) return windows;
    return [[file, start, end, inQuotes, splitSize(windows) / (end - start)]];
  });
}

/** `offset` is how many bytes of the input come before this range. */
function windowsIn([file, start, end]: Range, offset: number, strideBytes: number): Range[] {
  const windows: Range[] = [];
  for (let at = start - (offset % strideBytes); at < end; at += strideBytes) {
    const from = Math.max(at, start);
    const to = Math.min(at + WINDOW_BYTES, end);
    if (from < to) windows.push([file, from, to]);
  }
  return windows;
}

function startsAnywhere(plan: Plan, file: number): boolean {
  const input = entryOf(plan, file);
  const hasLines = ["text", "jsonl"].includes(input.format ?? "text") && !input.linesPerSplit;
  return hasLines && isSplittable(fileAt(plan, file), input);
}

function intoTasks({ plan, step }: StepRun, ranges: readonly Range[], leastTasks: number): TaskSpec[] {
  const taskBytes = Math.min(splitSize(ranges) / leastTasks, TASK_LIMITS.bytes);
  // A command's environment names one file.
  const mayShare = (a: Range, b: Range): boolean =>
    step.map.command === undefined || fileAt(plan, a[0]).path === fileAt(plan, b[0]).path;
  const splits: Range[][] = [];
  let filledBytes = 0;
  for (const range of ranges) {
    const last = splits.at(-1);
    const hasRoom = last !== undefined && filledBytes < taskBytes && last.length < TASK_LIMITS.ranges;
    if (hasRoom && last[0] && mayShare(last[0], range)) {
      last.push(range);
    } else {
      splits.push([range]);
      filledBytes = 0;
    }
    filledBytes += splitSize([range]);
  }
  return splits.map((split) => taskOfSplit(split));
}
