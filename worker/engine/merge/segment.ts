import type { Block } from "../encoding/block.ts";

/** A sorted run of records in a file: one partition of a spill or of a map's output. */
export interface FileSegment {
  fd: number;
  offset: number;
  sizeBytes: number;
  checksum: number;
}

export interface MemorySegment {
  block: Block;
  offset: number;
  sizeBytes: number;
}

export type Segment = FileSegment | MemorySegment;
