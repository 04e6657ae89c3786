/** Which of the input the map runs on, to find the cut points of `sort.total`. It follows from the plan alone. */
import { KIB, MIB } from "../../api/limits.ts";
import type { Piece } from "../../platform/protocol/task.ts";
import { isSplittable } from "./cutting.ts";
import { type Plan, piecesOf, type Work, workOf } from "./plan.ts";

/** Even in an input that is sorted already, a part's size is then off by at most a 32nd. */
const WINDOWS_PER_PART = 32;
const MIN_WINDOWS = 512;
const WINDOW_BYTES = 16 * KIB;
const MIN_MODULE_SPLITS = 100;

const KEYS_PER_PART = 1000;
const MAX_KEYS = 500_000;
const KEYS_PER_TASK = { least: 16, most: 4000 };
const TASK_LIMITS = { bytes: 64 * MIB, pieces: 1000 };

export function planSample(plan: Plan): { tasks: Work[]; keysPerTask: number } {
  const wantedKeys = Math.min(KEYS_PER_PART * plan.config.reducers, MAX_KEYS);
  const tasks = plan.moduleSplits
    ? someSplits(plan)
    : intoTasks(plan, windowsOf(plan), Math.ceil(wantedKeys / KEYS_PER_TASK.most));
  const keysPerTask = Math.ceil(wantedKeys / tasks.length);
  return { tasks, keysPerTask: Math.min(Math.max(keysPerTask, KEYS_PER_TASK.least), KEYS_PER_TASK.most) };
}

/** A module's splits have no bytes to cut at, so some are read whole. */
function someSplits(plan: Plan): Work[] {
  const { maps, reducers } = plan.config;
  const length = Math.min(maps, Math.max(MIN_MODULE_SPLITS, 4 * reducers));
  return Array.from({ length }, (_, i) => workOf(plan, Math.floor(((i + 0.5) * maps) / length)));
}

/** Evenly spaced windows over all of the input. A piece that cannot be cut to them is read whole, and thinned. */
function windowsOf(plan: Plan): Piece[] {
  const { inputs, reducers } = plan.config;
  const pieces = piecesOf(plan, plan.splits.flat());
  const windows = Math.max(MIN_WINDOWS, WINDOWS_PER_PART * reducers);
  const strideBytes = Math.floor(sizeOf(pieces) / windows);
  if (strideBytes < 2 * WINDOW_BYTES) return pieces;
  let before = 0;
  return pieces.flatMap((piece) => {
    const shift = before - piece.start;
    before += piece.end - piece.start;
    const cut: Piece[] = [];
    for (
      let at = Math.floor((piece.start + shift) / strideBytes) * strideBytes;
      at < before;
      at += strideBytes
    ) {
      const [start, end] = [
        Math.max(at - shift, piece.start),
        Math.min(at - shift + WINDOW_BYTES, piece.end),
      ];
      if (start < end) cut.push({ ...piece, start, end });
    }
    const input = inputs[piece.input] ?? piece;
    const { format = "text", linesPerSplit } = inputs[piece.input] ?? {};
    const startsAnywhere = ["text", "jsonl"].includes(format) && !linesPerSplit && isSplittable(piece, input);
    return startsAnywhere || cut.length === 0 ? cut : [{ ...piece, share: sizeOf(cut) / sizeOf([piece]) }];
  });
}

function intoTasks({ config }: Plan, pieces: readonly Piece[], leastTasks: number): Work[] {
  const taskBytes = Math.min(sizeOf(pieces) / leastTasks, TASK_LIMITS.bytes);
  const tasks: Work[] = [];
  let filledBytes = 0;
  for (const piece of pieces) {
    const last = tasks.at(-1)?.pieces ?? [];
    // A command's environment names one file.
    const isApart = config.commands.map !== undefined && last[0]?.path !== piece.path;
    if (last.length === 0 || isApart || filledBytes >= taskBytes || last.length === TASK_LIMITS.pieces) {
      tasks.push({ pieces: [piece] });
      filledBytes = 0;
    } else {
      last.push(piece);
    }
    filledBytes += piece.end - piece.start;
  }
  return tasks;
}

function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { start, end }) => sum + end - start, 0);
}
