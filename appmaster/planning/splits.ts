import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";

/** A file's number among the plan's files, and a range of its bytes. */
export type Range = [file: number, start: number, end: number];
export type Split = Range[];

/** A rest of under a tenth of a split goes with the split before it, as in Hadoop. */
const SLOP = 1.1;
const MAX_FILES_PER_SPLIT = 1000;

/** Cuts large files and packs small ones. Splits keep the files' order, which is the order of a key's values. */
export function planSplits(fileSizes: readonly number[], splitBytes: number): Split[] {
  const splits: Split[] = [];
  let lastBytes = 0;
  for (const range of cutFiles(fileSizes, splitBytes)) {
    const sizeBytes = range[2] - range[1];
    const last = splits.at(-1);
    if (last && last.length < MAX_FILES_PER_SPLIT && lastBytes + sizeBytes <= splitBytes) {
      last.push(range);
      lastBytes += sizeBytes;
    } else if (splits.push([range]) > LIMITS.mapTasks) {
      throw new JobError(
        "LimitExceeded",
        `The job would have over ${LIMITS.mapTasks} map tasks. Raise map.splitSize.`,
      );
    } else {
      lastBytes = sizeBytes;
    }
  }
  return splits;
}

function* cutFiles(fileSizes: readonly number[], splitBytes: number): Generator<Range> {
  for (const [file, sizeBytes] of fileSizes.entries()) {
    let start = 0;
    for (; (sizeBytes - start) / splitBytes > SLOP; start += splitBytes)
      yield [file, start, start + splitBytes];
    if (start < sizeBytes) yield [file, start, sizeBytes];
  }
}

export function splitSize(split: Split): number {
  return split.reduce((sum, [, start, end]) => sum + end - start, 0);
}
