import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import type { Batch, BatchStream } from "./encoding/batch.ts";
import { RunFile } from "./merge/run-file.ts";
import { indexOf } from "./output-index.ts";
import type { Workspace } from "./workspace.ts";

/** Returns the output's digest, which covers every segment's checksum. */
export function writeMapOutput(
  path: string,
  partitions: number,
  batchesFor: (partition: number) => BatchStream,
  workspace: Workspace,
): number {
  const file = new RunFile(path, workspace);
  const crcs = workspace.resumesVersion1 ? new Uint32Array(partitions) : undefined;
  const segments = Array.from({ length: partitions }, (_, partition) => {
    const batches = batchesFor(partition);
    return file.append(crcs ? addingCrc(batches, crcs, partition) : batches);
  });
  for (const { sizeBytes } of segments) workspace.counts.MAP_OUTPUT_MATERIALIZED_BYTES += sizeBytes;
  const index = indexOf(segments);
  file.appendRaw(index);
  file.close();
  const digested = crcs
    ? indexOf(segments.map((segment, partition) => ({ ...segment, checksum: crcs[partition]! })))
    : index;
  return createHash("sha1").update(digested).digest().readUInt32BE();
}

/** In version 1, a segment's checksum was its CRC-32. */
function addingCrc(batches: BatchStream, crcs: Uint32Array, partition: number): BatchStream {
  const nextBatch = (): Batch | undefined => {
    const batch = batches.nextBatch();
    if (batch) crcs[partition] = crc32(batch.block.bytes.subarray(batch.start, batch.end), crcs[partition]);
    return batch;
  };
  return { nextBatch };
}
