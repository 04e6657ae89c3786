import { join } from "node:path";
import { KIB } from "../../../api/limits.ts";
import { type Block, NO_BLOCK } from "../encoding/block.ts";
import type { Workspace } from "../workspace.ts";
import { Merger } from "./merger.ts";
import { RunFile } from "./run-file.ts";
import type { Segment } from "./segment.ts";
import { readSegment } from "./segment-cursor.ts";

export const MIN_WINDOW_BYTES = 64 * KIB;
const MAX_WINDOW_BYTES = 256 * KIB;

/**
 * Merges any number of segments in a fixed amount of memory. Where their windows do not all fit, it first
 * merges neighbours, and only neighbours, so that equal keys keep their order without carrying their origin.
 */
export class MergePasses {
  readonly #memory: Block;
  readonly #workspace: Workspace;
  readonly #minWindowBytes: number;
  #file: RunFile | undefined;
  #passes = 0;

  constructor(memory: Block, workspace: Workspace) {
    this.#memory = memory;
    this.#workspace = workspace;
    this.#minWindowBytes = Math.min(MIN_WINDOW_BYTES, memory.bytes.length >> 3);
  }

  /** The merger is valid until the next call. */
  merge(segments: readonly Segment[]): Merger {
    let groups = this.#group(segments.filter((segment) => segment.sizeBytes > 0));
    while (groups.length > 1) {
      const file = new RunFile(join(this.#workspace.folder, `pass-${this.#passes++}`), this.#workspace);
      const merged = groups.map((group) => file.append(this.#open(group)));
      file.flush();
      this.close();
      this.#file = file;
      groups = this.#group(merged);
    }
    // There is no group if every segment is empty.
    return this.#open(groups[0] ?? []);
  }

  close(): void {
    this.#file?.discard();
    this.#file = undefined;
  }

  #group(segments: readonly Segment[]): Segment[][] {
    const groups: Segment[][] = [];
    let usedBytes = Number.POSITIVE_INFINITY;
    for (const segment of segments) {
      const windowBytes = windowFor(segment, this.#minWindowBytes);
      if (usedBytes + windowBytes > this.#memory.bytes.length) {
        groups.push([]);
        usedBytes = 0;
      }
      groups.at(-1)!.push(segment);
      usedBytes += windowBytes;
    }
    return groups;
  }

  #open(segments: readonly Segment[]): Merger {
    const inFiles = segments.filter((segment) => !("block" in segment)).length;
    const share = Math.min(Math.floor(this.#memory.bytes.length / inFiles), MAX_WINDOW_BYTES);
    let at = 0;
    const cursors = segments.map((segment) => {
      const windowBytes = windowFor(segment, Math.max(share, this.#minWindowBytes));
      at += windowBytes;
      return readSegment(segment, windowBytes === 0 ? NO_BLOCK : this.#memory.slice(at - windowBytes, at));
    });
    return new Merger(cursors);
  }
}

function windowFor(segment: Segment, mostBytes: number): number {
  return "block" in segment ? 0 : Math.min(segment.sizeBytes, mostBytes);
}
