/**
 * An xz file is streams, and a stream is a header, blocks, an index of those, and a footer. The decoder is our own, since
 * a task may read two files at once, and the one library without an add-on lets a process open only one.
 */
import { crc32 } from "node:zlib";
import { PermanentError } from "../../../../api/job-error.ts";
import type { Chunks } from "../../chunks.ts";
import { withinMemory } from "../large-window.ts";
import { PackedInput } from "../packed-input.ts";
import { CHECKS, type Check, word } from "./checks.ts";
import { unpackLzma2 } from "./lzma2.ts";

const MAGIC = Buffer.from("\xfd7zXZ\0", "latin1");
const FOOTER_MAGIC = Buffer.from("YZ");
const INDEX_MARK = 0;
const LZMA2 = 0x21;
/** That of 1.5 GiB, the most that xz writes. */
const LARGEST_DICTIONARY_CODE = 37;
const BLOCK_FLAGS = { moreFilters: 0x03, packedSize: 0x40, unpackedSize: 0x80 };

/** What the index says of a block. */
type Sizes = [storedBytes: number, unpackedBytes: number];

export async function* unpackXz(packed: Chunks): AsyncGenerator<Uint8Array> {
  const input = new PackedInput(packed);
  while (await input.ensure(1)) {
    const isPadding = input.position > 0 && (await input.peek(4)).readUInt32LE() === 0;
    if (isPadding) input.take(4);
    else yield* unpackStream(input);
  }
}

async function* unpackStream(input: PackedInput): AsyncGenerator<Uint8Array> {
  await expectBytes(input, MAGIC, "a stream's header");
  const flags = Buffer.from(await readGuarded(input, 2, "a stream's header"));
  const createCheck = CHECKS.get(flags.readUInt16BE());
  if (!createCheck) throw unsupported("an unknown kind of checksum");
  const blocks: Sizes[] = [];
  while ((await input.peek(1))[0] !== INDEX_MARK) blocks.push(yield* unpackBlock(input, await createCheck()));

  // The index and the footer follow from what was read, so any other bytes are damage.
  const index = indexOf(blocks);
  await expectBytes(input, Buffer.concat([index, word(crc32(index))]), "the index");
  const footer = Buffer.concat([word(index.length / 4), flags]);
  await expectBytes(input, Buffer.concat([word(crc32(footer)), footer, FOOTER_MAGIC]), "a stream's footer");
}

async function* unpackBlock(input: PackedInput, check: Check): AsyncGenerator<Uint8Array, Sizes> {
  const start = input.position;
  const headerBytes = 4 * (await input.peek(1)).readUInt8();
  const dictionaryBytes = dictionaryBytesIn(await readGuarded(input, headerBytes, "a block's header"));
  let unpackedBytes = 0;
  for await (const content of withinMemory(
    unpackLzma2(input, dictionaryBytes),
    "xz",
    () => dictionaryBytes,
  )) {
    check.update(content);
    unpackedBytes += content.length;
    yield content;
  }
  const packedBytes = input.position - start;
  const checksum = check.digest();
  await expectBytes(input, Buffer.concat([paddingAfter(packedBytes), checksum]), "a block's checksum");
  return [packedBytes + checksum.length, unpackedBytes];
}

function dictionaryBytesIn(header: Buffer): number {
  const flags = header.readUInt8(1);
  let at = 2;
  // The index has these sizes too, and is checked.
  for (const size of [BLOCK_FLAGS.packedSize, BLOCK_FLAGS.unpackedSize])
    if (flags & size) at += header.subarray(at).findIndex((byte) => byte < 0x80) + 1;
  if (flags & BLOCK_FLAGS.moreFilters || header[at] !== LZMA2)
    throw unsupported("a filter, such as --x86 or --delta");
  const code = header.readUInt8(at + 2);
  if (code > LARGEST_DICTIONARY_CODE) throw unsupported("a dictionary of more than 1.5 GiB");
  return (2 + (code & 1)) * 2 ** ((code >> 1) + 11);
}

function indexOf(blocks: readonly Sizes[]): Buffer {
  const bytes = Buffer.from([INDEX_MARK, blocks.length, ...blocks.flat()].flatMap(varint));
  return Buffer.concat([bytes, paddingAfter(bytes.length)]);
}

function varint(number: number): number[] {
  return number < 0x80 ? [number] : [0x80 + (number % 0x80), ...varint(Math.floor(number / 0x80))];
}

function paddingAfter(sizeBytes: number): Buffer {
  return Buffer.alloc(-sizeBytes & 3);
}

/** Bytes that are followed by their CRC-32. */
async function readGuarded(input: PackedInput, count: number, name: string): Promise<Buffer> {
  const stored = await input.read(count + 4);
  const bytes = stored.subarray(0, count);
  if (crc32(bytes) !== stored.readUInt32LE(count)) throw new Error(`${name} is wrong`);
  return bytes;
}

async function expectBytes(input: PackedInput, expected: Buffer, name: string): Promise<void> {
  if (!expected.equals(await input.read(expected.length))) throw new Error(`${name} is wrong`);
}

function unsupported(what: string): PermanentError {
  return new PermanentError(`the xz data has ${what}, which is not supported. Pack it again with plain xz.`);
}
