/**
 * bzip2 inside a SequenceFile, by libbz2 as WebAssembly. Hadoop writes repetitive data, such as a block's lengths, in
 * bzip2's old "randomised" form, which the decoders in JavaScript do not know.
 */
import type { EventEmitter } from "node:events";
import Bzip2 from "@foxglove/wasm-bz2";
import { messageOf } from "../../../api/job-error.ts";
import { KIB, LIMITS } from "../../../api/limits.ts";

const library = await withoutListeners(() => Bzip2.init());

/** The unpacked size is stored nowhere, so the room grows until it is enough. */
export function unpackBzip2Block(packed: Uint8Array): Uint8Array {
  for (let roomBytes = 256 * KIB + 8 * packed.length; ; roomBytes *= 4) {
    try {
      return library.decompress(packed, Math.min(roomBytes, LIMITS.recordBytes));
    } catch (error) {
      if (!messageOf(error).includes("BZ_OUTBUFF_FULL") || roomBytes >= LIMITS.recordBytes) throw error;
    }
  }
}

/** As it starts, the library listens for the whole process's errors, and would end the process at the first. */
function withoutListeners<Result>(start: () => Result): Result {
  const emitter: EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const known = new Set(events.flatMap((event) => emitter.listeners(event)));
  const result = start();
  for (const event of events) {
    for (const listener of emitter.listeners(event))
      if (!known.has(listener)) emitter.off(event, listener as () => void);
  }
  return result;
}
