import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { createCRC64 } from "hash-wasm";

/** Takes a block's content, and gives its checksum as the file stores it. */
export interface Check {
  update(content: Uint8Array): unknown;
  digest(): Buffer;
}

/** By the number that a stream's header gives. */
export const CHECKS = new Map<number, () => Check | Promise<Check>>([
  [0, () => ({ update: () => {}, digest: () => Buffer.alloc(0) })],
  [1, crc32Check],
  [4, crc64Check],
  [10, () => createHash("sha256")],
]);

export function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function crc32Check(): Check {
  let sum = 0;
  const update = (content: Uint8Array): void => {
    sum = crc32(content, sum);
  };
  return { update, digest: () => word(sum) };
}

async function crc64Check(): Promise<Check> {
  const hasher = await createCRC64();
  return { update: hasher.update, digest: () => Buffer.from(hasher.digest("binary")).reverse() };
}
