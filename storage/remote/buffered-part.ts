import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { MIB } from "../../api/limits.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { Outage } from "../outage/outage.ts";
import type { Sink } from "../storage.ts";

/** For the whole process, since a task may close a thousand parts at once. */
const uploads = pLimit(32);

/** A part's bytes, on their way to a server. */
export interface BufferedPart {
  sizeBytes: number;
  read(start: number, maxBytes: number): Buffer;
}

/** After an Outage it is called again, with the same bytes. */
export type Upload = (buffered: BufferedPart, onProgress: (sentBytes: number) => void) => Promise<StagedPart>;

/** A sink cannot wait for a network, so it writes to the scratch space, and uploads when it is closed. */
export function bufferingSink(upload: Upload): Sink {
  const path = join(tmpdir(), `mapreduce-part-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  // Without a name, it goes when the process does, however that ends.
  unlinkSync(path);
  const buffered: BufferedPart = {
    sizeBytes: 0,
    read: (start, maxBytes) => {
      const bytes = Buffer.allocUnsafe(Math.min(maxBytes, buffered.sizeBytes - start));
      for (let filled = 0; filled < bytes.length; )
        filled += readSync(fd, bytes, filled, bytes.length - filled, start + filled);
      return bytes;
    },
  };
  return {
    write: (bytes) => {
      writeFileSync(fd, bytes);
      buffered.sizeBytes += bytes.length;
    },
    close: async (onProgress = () => {}) => {
      const part = await uploads(upload, buffered, onProgress).catch((error: unknown) => {
        if (!(error instanceof Outage)) closeSync(fd);
        throw error;
      });
      closeSync(fd);
      return part;
    },
  };
}

export function* chunksOf(
  buffered: BufferedPart,
  onProgress: (sentBytes: number) => void,
): Generator<Buffer> {
  for (let start = 0; start < buffered.sizeBytes; start += MIB) {
    onProgress(start);
    yield buffered.read(start, MIB);
  }
}
