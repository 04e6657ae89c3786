/** What an unset field of the spec means. These are applied at run time, and never stored in a job. */
import { MIB } from "./limits.ts";

export const DEFAULT_MAX_PODS = 8;
export const DEFAULT_MAX_ATTEMPTS = 4;
export const DEFAULT_PROGRESS_TIMEOUT_SECONDS = 600;
/** Holds a default split of 100-byte lines, with their index, without a second spill. */
export const DEFAULT_SORT_BUFFER_BYTES = 96 * MIB;

const DEFAULT_MOST_MAPS = 200_000;
const DEFAULT_MOST_REDUCERS = 5000;

export function defaultSplitBytes(inputBytes: number): number {
  const splitBytes = Math.min(Math.max(inputBytes / DEFAULT_MAX_PODS, 8 * MIB), 64 * MIB);
  return Math.ceil(Math.max(splitBytes, inputBytes / DEFAULT_MOST_MAPS));
}

/** Each can hold its share in memory, with room for some skew. */
export function defaultReducers(inputBytes: number): number {
  return Math.min(Math.max(Math.ceil(inputBytes / (128 * MIB)), 1), DEFAULT_MOST_REDUCERS);
}

/** Under a checkpoint, a default that follows the input's size is rounded up so, and a growing input seldom changes it. */
export function steadied(value: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(value, 1)));
}

/** The chart's `jobs.waitSeconds.storage` has the same default. */
export const DEFAULT_STORAGE_WAIT_SECONDS = 900;

export const DEFAULT_BATCH_SIZE = 100;

/** How long a worker that is told to stop may go on putting its results into the checkpoint. */
export const UPLOAD_GRACE_SECONDS = 30;
