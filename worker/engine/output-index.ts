/** A map's output is one file: each reducer's segment in turn, and then an index with one entry for each. */
import { fstatSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { FileSegment } from "./merge/segment.ts";

/** The segment's offset and size as doubles, its checksum, and the entry's own. */
const ENTRY_BYTES = 24;

export function indexOf(segments: readonly FileSegment[]): Buffer {
  const index = Buffer.alloc(segments.length * ENTRY_BYTES);
  for (const [partition, { offset, sizeBytes, checksum }] of segments.entries()) {
    const entry = index.subarray(partition * ENTRY_BYTES);
    entry.writeDoubleBE(offset, 0);
    entry.writeDoubleBE(sizeBytes, 8);
    entry.writeUInt32BE(checksum, 16);
    entry.writeUInt32BE(entryCrc(entry, partition), 20);
  }
  return index;
}

/** Undefined if the entry is not the one that was written, as when the file was cut or overwritten. */
export function findSegment(fd: number, partitions: number, partition: number): FileSegment | undefined {
  const entry = Buffer.alloc(ENTRY_BYTES);
  const indexStart = fstatSync(fd).size - partitions * ENTRY_BYTES;
  if (indexStart < 0 || partition >= partitions) return undefined;
  readSync(fd, entry, 0, ENTRY_BYTES, indexStart + partition * ENTRY_BYTES);
  if (entry.readUInt32BE(20) !== entryCrc(entry, partition)) return undefined;
  return {
    fd,
    offset: entry.readDoubleBE(0),
    sizeBytes: entry.readDoubleBE(8),
    checksum: entry.readUInt32BE(16),
  };
}

// Seeded with the partition, so that an entry is valid only in its own place.
function entryCrc(entry: Buffer, partition: number): number {
  return crc32(entry.subarray(0, 20), partition);
}
