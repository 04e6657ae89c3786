/**
 * Splits of which one new file changes few. Filling each split in turn would move every boundary after that file.
 *
 * Here each gap between two ranges has a rank, from the name of the file after it. The input is cut at its highest gap,
 * and so is each half, until every piece fits into a split. So whether a gap is cut depends only on the ranges near it.
 */
import { tooManyMaps } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { fingerprintOf } from "../../platform/digest.ts";
import type { Range } from "../core/stage-spec.ts";
import { type CutFile, MAX_FILES_PER_SPLIT, rangesOf, type Split } from "./splits.ts";

interface Item {
  range: Range;
  /** Of the gap before it. */
  rank: string;
  /** What all items before it weigh. */
  bytesBefore: number;
}

export function planSteadySplits(
  files: readonly CutFile[],
  splitBytes: number,
  pathOf: (file: number) => string,
): Split[] {
  const { items, totalBytes } = itemsOf(files, splitBytes, pathOf);
  const cuts = new Set([0]);
  const itemAt = (place: number): Item => present(items[place], "a range of the input");
  const fits = (from: number, to: number): boolean =>
    to - from <= MAX_FILES_PER_SPLIT &&
    (items[to]?.bytesBefore ?? totalBytes) - itemAt(from).bytesBefore <= splitBytes;
  // The gaps that no later one has outranked yet. A gap is the highest of all between its neighbour here and that one.
  const open: number[] = [];
  for (let place = 1; place <= items.length; place++) {
    const isOutranked = (gap: number): boolean =>
      place === items.length || itemAt(gap).rank < itemAt(place).rank;
    for (let gap = open.at(-1); gap !== undefined && isOutranked(gap); gap = open.at(-1)) {
      open.pop();
      if (!fits(open.at(-1) ?? 0, place)) cuts.add(gap);
    }
    open.push(place);
  }
  if (cuts.size > LIMITS.mapTasks) throw tooManyMaps();
  const splits: Split[] = [];
  for (const [place, { range }] of items.entries()) {
    if (cuts.has(place)) splits.push([]);
    splits.at(-1)?.push(range);
  }
  return splits;
}

function itemsOf(
  files: readonly CutFile[],
  splitBytes: number,
  pathOf: (file: number) => string,
): { items: Item[]; totalBytes: number } {
  const items: Item[] = [];
  let totalBytes = 0;
  for (const [number, file] of files.entries()) {
    for (const [start, end] of rangesOf(file, splitBytes)) {
      const rank = fingerprintOf([pathOf(number), start]);
      items.push({ range: [number, start, end], rank, bytesBefore: totalBytes });
      // A range that stands alone is too heavy to share a split, and so is any that has another of its file before it.
      totalBytes += file.standsAlone || start > 0 ? splitBytes + 1 : end - start;
      if (items.length > files.length + LIMITS.mapTasks) throw tooManyMaps();
    }
  }
  return { items, totalBytes };
}
