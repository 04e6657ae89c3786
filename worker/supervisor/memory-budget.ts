import { totalmem } from "node:os";
import { MIB } from "../../api/limits.ts";

/** With the two Node processes beside it, this fits the default request of 512Mi. */
export const DEFAULT_SHUFFLE_BYTES = 192 * MIB;
/** What the supervisor, and each child, takes before it has any data. */
const PROCESS_BYTES = 80 * MIB;
const MIN_SHUFFLE_BYTES = 16 * MIB;
const MIN_HEAP_BYTES = 64 * MIB;

export interface MemoryBudget {
  shuffleBytes: number;
  /** Undefined leaves the heap's size to Node. */
  heapBytes: number | undefined;
}

/** Divides a container's memory limit among so many tasks, so that a module that outgrows it gets a clear error from Node first. */
export function memoryBudget(
  limitBytes: number | undefined,
  sortBufferBytes: number,
  tasks: number,
): MemoryBudget {
  if (limitBytes === undefined) return { shuffleBytes: DEFAULT_SHUFFLE_BYTES, heapBytes: undefined };
  const spareBytes = (limitBytes - PROCESS_BYTES) / tasks - PROCESS_BYTES;
  const shuffleBytes = Math.floor(
    Math.max(Math.min(spareBytes / 2, DEFAULT_SHUFFLE_BYTES), MIN_SHUFFLE_BYTES),
  );
  return {
    shuffleBytes,
    heapBytes: Math.max(spareBytes - Math.max(shuffleBytes, sortBufferBytes), MIN_HEAP_BYTES),
  };
}

/** The container's memory limit. A cgroup without one reports zero or a huge number. */
export function memoryLimit(): number | undefined {
  const limitBytes = process.constrainedMemory();
  return limitBytes > 0 && limitBytes < totalmem() ? limitBytes : undefined;
}
