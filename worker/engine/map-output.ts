import { createHash } from "node:crypto";
import type { BatchStream } from "./encoding/batch.ts";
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
  const segments = Array.from({ length: partitions }, (_, partition) => file.append(batchesFor(partition)));
  for (const { sizeBytes } of segments) workspace.counts.MAP_OUTPUT_MATERIALIZED_BYTES += sizeBytes;
  const index = indexOf(segments);
  file.appendRaw(index);
  file.close();
  return createHash("sha1").update(index).digest().readUInt32BE();
}
