/**
 * A file is a signature, blocks, an index of the blocks and a trailer; docs/formats.md has every byte. Readers find
 * blocks through the index and not by a marker, which the data could hold. Files of each version stay readable for ever.
 */
import { crc32 } from "node:zlib";
import { PermanentError } from "../../../api/job-error.ts";
import { damaged } from "../damage.ts";
import { HEAD_BYTES, wrongFormat } from "../file-kind.ts";
import type { Ranges } from "../ranges.ts";

export const NAME = "records file";
const MAGIC = Buffer.from("MRRECS");
/**
 * Version 2 adds the values of a copy. A file that holds none has version 1, which older releases read too. The first
 * signature is written with the first block, so only the last one speaks for the whole file.
 */
export type Version = 1 | 2;
const NEWEST: Version = 2;
export const SIGNATURE_LENGTH: number = MAGIC.length + 2;

export function signatureOf(version: number): Buffer {
  return Buffer.of(...MAGIC, 0, version);
}

/** A file names its codec by its place here. */
const CODECS = ["none", "deflate", "zstd"] as const;
export type RecordsCodec = (typeof CODECS)[number];

const ENTRY_BYTES = 12;
/** The number of blocks, the codec, a checksum of the index and of these two, and the signature again. */
const TRAILER_BYTES = 12 + SIGNATURE_LENGTH;

export interface BlockEntry {
  storedBytes: number;
  plainBytes: number;
  /** Of the stored bytes. */
  checksum: number;
}

export interface Index {
  codec: RecordsCodec;
  blocks: BlockEntry[];
}

export function encodeIndex({ codec, blocks }: Index, version: Version): Buffer {
  const numbers = blocks.flatMap(({ storedBytes, plainBytes, checksum }) => [
    storedBytes,
    plainBytes,
    checksum,
  ]);
  numbers.push(blocks.length, CODECS.indexOf(codec));
  const bytes = Buffer.alloc(blocks.length * ENTRY_BYTES + TRAILER_BYTES);
  let at = 0;
  for (const number of numbers) at = bytes.writeUInt32BE(number, at);
  signatureOf(version).copy(bytes, bytes.writeUInt32BE(crc32(bytes.subarray(0, at)), at));
  return bytes;
}

export async function readIndex(ranges: Ranges, sizeBytes: number): Promise<Index> {
  const head = await ranges.read(0, Math.min(sizeBytes, HEAD_BYTES));
  if (!head.subarray(0, MAGIC.length).equals(MAGIC)) throw await wrongFormat(NAME, head);
  const version = versionIn(head);
  const roomBytes = sizeBytes - SIGNATURE_LENGTH - TRAILER_BYTES;
  const trailer = roomBytes < 0 ? undefined : await ranges.read(sizeBytes - TRAILER_BYTES, TRAILER_BYTES);
  const endsIn = (last: number): boolean =>
    trailer?.subarray(-SIGNATURE_LENGTH).equals(signatureOf(last)) ?? false;
  if (!trailer || !(endsIn(version) || endsIn(NEWEST))) throw damaged(NAME, "its end is missing");
  const indexBytes = trailer.readUInt32BE(0) * ENTRY_BYTES;
  if (indexBytes > roomBytes) throw damaged(NAME, "its index is larger than the file");
  const index = await ranges.read(sizeBytes - TRAILER_BYTES - indexBytes, indexBytes + 8);
  const codec = CODECS[trailer.readUInt32BE(4)];
  if (crc32(index) !== trailer.readUInt32BE(8) || !codec) throw damaged(NAME, "its index fails its checksum");
  const blocks = Array.from({ length: indexBytes / ENTRY_BYTES }, (_, i) => ({
    storedBytes: index.readUInt32BE(i * ENTRY_BYTES),
    plainBytes: index.readUInt32BE(i * ENTRY_BYTES + 4),
    checksum: index.readUInt32BE(i * ENTRY_BYTES + 8),
  }));
  if (blocks.reduce((sum, block) => sum + block.storedBytes, indexBytes) !== roomBytes) {
    throw damaged(NAME, "its size is not that of its blocks, as when files are joined");
  }
  return { codec, blocks };
}

function versionIn(head: Buffer): number {
  if (head.length < SIGNATURE_LENGTH) throw damaged(NAME, "its end is missing");
  const version = head.readUInt16BE(MAGIC.length);
  if (version >= 1 && version <= NEWEST) return version;
  throw new PermanentError(
    `the ${NAME} has version ${version}, and this release reads up to ${NEWEST}. Use a newer one.`,
  );
}
