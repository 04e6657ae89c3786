/** A map's output is one file: each reducer's segment in turn, and then an index with one entry for each. */
import { createHash } from "node:crypto";
import { fstatSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { RecordStream } from "./encoding/record.ts";
import { RunFile } from "./merge/run-file.ts";
import type { FileSegment } from "./merge/segment.ts";
import type { Workspace } from "./workspace.ts";

/** The segment's offset and size as doubles, its checksum, and the entry's own. */
const ENTRY_BYTES = 24;

/** Returns the output's digest, which covers every segment's checksum. */
export function writeMapOutput(
  path: string,
  partitions: number,
  recordsOf: (partition: number) => RecordStream,
  workspace: Workspace,
): number {
  const file = new RunFile(path, workspace);
  const index = Buffer.alloc(partitions * ENTRY_BYTES);
  for (let partition = 0; partition < partitions; partition++) {
    const { offset, sizeBytes, crc } = file.append(recordsOf(partition));
    const entry = index.subarray(partition * ENTRY_BYTES);
    entry.writeDoubleBE(offset, 0);
    entry.writeDoubleBE(sizeBytes, 8);
    entry.writeUInt32BE(crc, 16);
    entry.writeUInt32BE(entryCrc(entry, partition), 20);
    workspace.counts.MAP_OUTPUT_MATERIALIZED_BYTES += sizeBytes;
  }
  file.appendRaw(index);
  file.close();
  return createHash("sha1").update(index).digest().readUInt32BE();
}

/** Undefined if the entry is not the one that was written, as when the file was cut or overwritten. */
export function findSegment(fd: number, partitions: number, partition: number): FileSegment | undefined {
  const entry = Buffer.alloc(ENTRY_BYTES);
  const indexStart = fstatSync(fd).size - partitions * ENTRY_BYTES;
  if (indexStart < 0 || partition >= partitions) return undefined;
  readSync(fd, entry, 0, ENTRY_BYTES, indexStart + partition * ENTRY_BYTES);
  if (entry.readUInt32BE(20) !== entryCrc(entry, partition)) return undefined;
  return { fd, offset: entry.readDoubleBE(0), sizeBytes: entry.readDoubleBE(8), crc: entry.readUInt32BE(16) };
}

// Seeded with the partition, so that an entry is valid only in its own place.
function entryCrc(entry: Buffer, partition: number): number {
  return crc32(entry.subarray(0, 20), partition);
}
