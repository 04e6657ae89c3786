/** A decoder keeps as much of what it has unpacked as the file's window says, and that may be more than a pod has. */
import { PermanentError } from "../../../api/job-error.ts";
import { MIB } from "../../../api/limits.ts";
import type { Codec } from "../../../platform/compression.ts";
import type { Chunks } from "../chunks.ts";

/** No level of zstd or xz has a larger window by itself. */
const USUAL_WINDOW_BYTES = 128 * MIB;
/** What a worker needs besides. */
const TASK_BYTES = 512 * MIB;

/** Fails with the cause, before the kernel would kill the task without one. A short file never fills its window. */
export async function* withinMemory(
  unpacked: Chunks,
  codec: Codec,
  windowBytes: () => number,
  limitBytes: number = process.constrainedMemory() || Number.POSITIVE_INFINITY,
): AsyncGenerator<Uint8Array> {
  const roomBytes = Math.max(limitBytes - TASK_BYTES, USUAL_WINDOW_BYTES);
  let unpackedBytes = 0;
  for await (const chunk of unpacked) {
    unpackedBytes += chunk.length;
    if (Math.min(unpackedBytes, windowBytes()) > roomBytes) throw tooLarge(codec, windowBytes(), limitBytes);
    yield chunk;
  }
}

function tooLarge(codec: Codec, windowBytes: number, limitBytes: number): PermanentError {
  const mib = (bytes: number): number => Math.ceil(bytes / MIB);
  return new PermanentError(
    `the ${codec} data has a window of ${mib(windowBytes)} MiB, which a task holds in memory, and the limit is ${mib(limitBytes)} MiB. ` +
      `Raise the memory in map.resources to ${mib(windowBytes + TASK_BYTES)}Mi or more, or pack the file with a smaller window.`,
  );
}
