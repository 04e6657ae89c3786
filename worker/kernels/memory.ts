/**
 * The one memory in which the kernels work. It never grows, so no view of it ever goes stale, and only the pages that are
 * written to become resident. From the bottom, it holds the kernels' own data, fixed buffers, the scratch and the arena.
 */
import { totalmem } from "node:os";
import { GIB, KIB, MIB } from "../../api/limits.ts";
import { assert } from "../../platform/assert.ts";

const PAGE_BYTES = 64 * KIB;
const FIXED_START = MIB;
const SCRATCH_START = 56 * MIB;
const ARENA_START = 64 * MIB;
/** It holds the largest sort buffer. Linux refuses to map more than the machine has. */
const ARENA_END = Math.min(ARENA_START + GIB, totalmem() - MIB);
const ALIGNMENT = 64;

// One more page lets a kernel load past the end of its data.
const pages = Math.ceil(ARENA_END / PAGE_BYTES) + 1;
export const MEMORY: WebAssembly.Memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
export const BUFFER: ArrayBuffer = MEMORY.buffer;

let fixedEnd = FIXED_START;
let scratchEnd = SCRATCH_START;

/** The address of room that is never given back. For constants of a module. */
export function fixedRoom(sizeBytes: number): number {
  const address = fixedEnd;
  fixedEnd += aligned(sizeBytes);
  assert(fixedEnd <= SCRATCH_START, "the fixed buffers fit their part of the kernels' memory");
  return address;
}

export function fixedWords(count: number): Int32Array {
  return new Int32Array(BUFFER, fixedRoom(4 * count), count);
}

/** The address of room that lasts until `reclaimScratch`. Undefined once the scratch is used up. */
export function scratchRoom(sizeBytes: number): number | undefined {
  const address = scratchEnd;
  if (address + sizeBytes > ARENA_START) return undefined;
  scratchEnd += aligned(sizeBytes);
  return address;
}

/** Between two attempts. */
export function reclaimScratch(): void {
  scratchEnd = SCRATCH_START;
}

/** The address of the arena, which has one user at a time. */
export function arenaRoom(sizeBytes: number): number {
  if (ARENA_START + sizeBytes > ARENA_END)
    throw new RangeError("this machine has too little memory for the sort buffer. Lower map.sortBuffer.");
  return ARENA_START;
}

function aligned(sizeBytes: number): number {
  return Math.ceil(sizeBytes / ALIGNMENT) * ALIGNMENT;
}
