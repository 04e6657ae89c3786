import { mix } from "../../../platform/digest.ts";
import type { Block } from "../encoding/block.ts";
import { BYTES_KEY, STRING_KEY } from "../encoding/key.ts";

/** Hadoop's hash: 31 times the hash so far plus the next byte, which is signed. A `Text` starts from 1. */
export function hashBytes(block: Block, start: number, end: number, seed: number): number {
  const { view } = block;
  let hash = seed;
  let i = start;
  // Four bytes at a step leave one multiplication, and not four, for the next step to wait on.
  for (; i + 4 <= end; i += 4) {
    const word = view.getInt32(i);
    const high = Math.imul(word >> 24, 31 ** 3) + Math.imul((word << 8) >> 24, 31 ** 2);
    const low = Math.imul((word << 16) >> 24, 31) + ((word << 24) >> 24);
    hash = (Math.imul(hash, 31 ** 4) + high + low) | 0;
  }
  for (; i < end; i++) hash = (Math.imul(hash, 31) + view.getInt8(i)) | 0;
  return hash;
}

/** Text and bytes hash as in Hadoop. Other keys are mostly zeros, which that hash alone spreads badly. */
export function hashKey(block: Block, start: number, end: number): number {
  const tag = block.bytes[start]!;
  if (tag === STRING_KEY || tag === BYTES_KEY) return hashBytes(block, start + 1, end, 1);
  return mix(hashBytes(block, start, end, 1));
}

export function partitionOfHash(hash: number, reducers: number): number {
  return (hash & 0x7fffffff) % reducers;
}
