import { tooManyMaps } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import type { Range } from "../core/stage-spec.ts";

export type Split = Range[];

export interface CutFile {
  sizeBytes: number;
  /** The places where it is cut, if they cannot be just any. None leaves it whole. */
  cuts?: readonly number[];
  /** Its ranges share no split, and if it is empty it still gets one. */
  standsAlone?: boolean;
  /** It is one record, even if it is empty. */
  isRecord?: boolean;
}

/** A rest of under a tenth of a split goes with the split before it, as in Hadoop. */
const SLOP = 1.1;
export const MAX_FILES_PER_SPLIT = 1000;

/** Cuts large files and packs small ones. Splits keep the files' order, which is the order of a key's values. */
export function planSplits(files: readonly CutFile[], splitBytes: number): Split[] {
  const splits: Split[] = [];
  let roomBytes = 0;
  const place = (range: Range, standsAlone = false): void => {
    const last = splits.at(-1);
    const sizeBytes = range[2] - range[1];
    if (last && !standsAlone && last.length < MAX_FILES_PER_SPLIT && sizeBytes <= roomBytes) {
      last.push(range);
    } else {
      if (splits.push([range]) > LIMITS.mapTasks) throw tooManyMaps();
      roomBytes = standsAlone ? 0 : splitBytes;
    }
    roomBytes -= sizeBytes;
  };
  for (const [number, file] of files.entries()) {
    for (const [start, end] of rangesOf(file, splitBytes)) place([number, start, end], file.standsAlone);
  }
  return splits;
}

/** Into how many equal slices a part of a step's result is cut. */
export function sliceCount(sizeBytes: number, splitBytes: number): number {
  return Math.max(Math.ceil(sizeBytes / splitBytes - (SLOP - 1)), 1);
}

export function* rangesOf(
  { sizeBytes, cuts, standsAlone, isRecord }: CutFile,
  splitBytes: number,
): Generator<[number, number]> {
  let start = 0;
  for (const cut of cuts ?? evenCuts(sizeBytes, splitBytes)) {
    yield [start, cut];
    start = cut;
  }
  if (start < sizeBytes || standsAlone || isRecord) yield [start, sizeBytes];
}

function* evenCuts(sizeBytes: number, splitBytes: number): Generator<number> {
  for (let start = 0; (sizeBytes - start) / splitBytes > SLOP; start += splitBytes) yield start + splitBytes;
}

export function splitSize(split: readonly Range[]): number {
  return split.reduce((sum, [, start, end]) => sum + end - start, 0);
}
