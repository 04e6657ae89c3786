import { uncompress } from "snappyjs";
import type { Chunks } from "../chunks.ts";
import { unpackHadoopBlocks, unpackHadoopFile } from "./hadoop-blocks.ts";
import { PackedInput } from "./packed-input.ts";

export function unpackSnappy(packed: Chunks): Chunks {
  return unpackHadoopFile(new PackedInput(packed), uncompress);
}

export function unpackSnappyBlock(packed: Uint8Array): Buffer {
  return unpackHadoopBlocks(packed, uncompress);
}
