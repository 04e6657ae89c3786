import { MIB } from "../../api/limits.ts";

/** With the two Node processes beside it, this fits the default request of 512Mi. */
export const DEFAULT_SHUFFLE_BYTES = 192 * MIB;
const RUNTIME_BYTES = 160 * MIB;
const MIN_SHUFFLE_BYTES = 16 * MIB;
const MIN_HEAP_BYTES = 64 * MIB;

export interface MemoryBudget {
  shuffleBytes: number;
  /** Undefined leaves the heap's size to Node. */
  heapBytes: number | undefined;
}

/** Divides a container's memory limit, so that a module that outgrows it gets a clear error from Node first. */
export function memoryBudget(limitBytes: number | undefined, sortBufferBytes: number): MemoryBudget {
  if (limitBytes === undefined) return { shuffleBytes: DEFAULT_SHUFFLE_BYTES, heapBytes: undefined };
  const spareBytes = limitBytes - RUNTIME_BYTES;
  const shuffleBytes = Math.floor(
    Math.max(Math.min(spareBytes / 2, DEFAULT_SHUFFLE_BYTES), MIN_SHUFFLE_BYTES),
  );
  return {
    shuffleBytes,
    heapBytes: Math.max(spareBytes - Math.max(shuffleBytes, sortBufferBytes), MIN_HEAP_BYTES),
  };
}
