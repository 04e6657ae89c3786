import zlib from "node:zlib";
import type { Chunks } from "../chunks.ts";
import { withinMemory } from "./large-window.ts";
import { ENGINE_OPTIONS, unpackMembers } from "./members.ts";

const MAGIC = 0xfd2fb528;
const LONGEST_HEADER_BYTES = 18;
const SINGLE_SEGMENT = 0x20;
/** That of `zstd --long=31`, and the most that zstd knows. */
const WINDOW_LOG = 31;

export function unpackZstd(packed: Chunks): Chunks {
  const params = { [zlib.constants.ZSTD_d_windowLogMax]: WINDOW_LOG };
  let windowBytes = 0;
  const unpacked = unpackMembers(packed, (head) => {
    windowBytes = windowBytesIn(head);
    return zlib.createZstdDecompress({ ...ENGINE_OPTIONS, params });
  });
  return withinMemory(unpacked, "zstd", () => windowBytes);
}

/** Zero unless these bytes start a frame and hold its header. */
export function windowBytesIn(head: Uint8Array): number {
  const header = Buffer.from(head.subarray(0, LONGEST_HEADER_BYTES));
  if (header.length < LONGEST_HEADER_BYTES || header.readUInt32LE() !== MAGIC) return 0;
  const flags = header.readUInt8(4);
  if (!(flags & SINGLE_SEGMENT)) {
    const code = header.readUInt8(5);
    return 2 ** (10 + (code >> 3)) * (1 + (code & 7) / 8);
  }
  // The window of such a frame is its whole content, whose size follows the id of a dictionary.
  const sizeAt = 5 + ((1 << (flags & 3)) >> 1);
  const sizeLength = 1 << (flags >> 6);
  return header.readUIntLE(sizeAt, Math.min(sizeLength, 6)) + (sizeLength === 2 ? 256 : 0);
}
