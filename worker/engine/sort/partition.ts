import { mix } from "../../../platform/digest.ts";
import { kernels } from "../../kernels/kernels.ts";
import { addressOf, type Block, STAGE_BYTES } from "../encoding/block.ts";
import { BYTES_KEY, STRING_KEY } from "../encoding/key.ts";

/** Hadoop's hash, which goes on from `seed`. A `Text` starts from 1. */
export function hashBytes(block: Block, start: number, end: number, seed: number): number {
  let hash = seed;
  for (let at = start; at < end; at += STAGE_BYTES) {
    const length = Math.min(end - at, STAGE_BYTES);
    const address = addressOf(block, at, at + length);
    hash = kernels.hadoopHash(address, address + length, hash);
  }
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
