/** Two layouts share the suffix .lz4: the frames of the lz4 program, and Hadoop's blocks. The first bytes tell which. */
import { createXXHash32, type IHasher } from "hash-wasm";
import { PermanentError } from "../../../../api/job-error.ts";
import { KIB } from "../../../../api/limits.ts";
import type { Chunks } from "../../chunks.ts";
import { unpackHadoopBlocks, unpackHadoopFile } from "../hadoop-blocks.ts";
import { PackedInput } from "../packed-input.ts";
import { decodeBlock } from "./block.ts";

const FRAME = 0x184d2204;
const SKIPPABLE_FRAME = 0x184d2a50;
const OTHER_LAYOUTS = new Map([
  [0x184c2102, "the legacy layout of lz4 -l"],
  [Buffer.from("LZ4B").readUInt32LE(), "the layout of Java's LZ4BlockOutputStream"],
]);

const FLAGS = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksum: 16, independent: 32 };
const VERSION = 1;
const STORED_BLOCK = 2 ** 31;
/** How far back a match can reach. */
const HISTORY_BYTES = 64 * KIB;

/** A block's checksum is taken at once, so one hasher serves all files. */
const blockHasher = await createXXHash32();

interface Descriptor {
  flags: number;
  blockBytes: number;
  contentBytes: number | undefined;
}

export async function* unpackLz4(packed: Chunks): AsyncGenerator<Uint8Array> {
  const input = new PackedInput(packed);
  if (!(await input.ensure(1))) return;
  const magic = (await input.peek(4)).readUInt32LE();
  const layout = OTHER_LAYOUTS.get(magic);
  if (layout) throw unsupported(`is in ${layout}`);
  yield* magic === FRAME || isSkippable(magic) ? unpackFrames(input) : unpackHadoopFile(input, unpackPiece);
}

export function unpackLz4Block(packed: Uint8Array): Buffer {
  return unpackHadoopBlocks(packed, unpackPiece);
}

function unpackPiece(packed: Uint8Array, maxBytes: number): Uint8Array {
  const out = Buffer.allocUnsafe(maxBytes);
  return out.subarray(0, decodeBlock(packed, out, 0));
}

async function* unpackFrames(input: PackedInput): AsyncGenerator<Uint8Array> {
  const contentHasher = await createXXHash32();
  while (await input.ensure(1)) {
    const magic = await readWord(input);
    if (magic === FRAME) yield* unpackFrame(input, contentHasher.init());
    else if (isSkippable(magic)) await skip(input, await readWord(input));
    else throw new Error("something other than a frame follows a frame");
  }
}

async function* unpackFrame(input: PackedInput, contentHasher: IHasher): AsyncGenerator<Uint8Array> {
  const { flags, blockBytes, contentBytes } = await readDescriptor(input);
  const out = Buffer.allocUnsafe(HISTORY_BYTES + blockBytes);
  let historyBytes = 0;
  let unpackedBytes = 0;
  for (let word = await readWord(input); word !== 0; word = await readWord(input)) {
    const block = await readBlock(input, word % STORED_BLOCK, { flags, blockBytes });
    const end =
      word >= STORED_BLOCK
        ? historyBytes + block.copy(out, historyBytes)
        : decodeBlock(block, out, historyBytes);
    const content = Buffer.from(out.subarray(historyBytes, end));
    if (flags & FLAGS.contentChecksum) contentHasher.update(content);
    unpackedBytes += content.length;
    if (!(flags & FLAGS.independent)) historyBytes = out.copy(out, 0, Math.max(end - HISTORY_BYTES, 0), end);
    yield content;
  }
  if (flags & FLAGS.contentChecksum && (await readWord(input)) !== digestOf(contentHasher))
    throw new Error("a frame's checksum is wrong");
  if (unpackedBytes !== (contentBytes ?? unpackedBytes)) throw new Error("a frame's size is wrong");
}

async function readDescriptor(input: PackedInput): Promise<Descriptor> {
  const flags = (await input.peek(1)).readUInt8();
  const length = 2 + (flags & FLAGS.contentSize ? 8 : 0) + (flags & FLAGS.dictionary ? 4 : 0);
  const bytes = await input.read(length + 1);
  const checksum = (checksumOf(bytes.subarray(0, length)) >> 8) & 0xff;
  if (flags >> 6 !== VERSION || bytes[length] !== checksum) throw new Error("a frame's header is wrong");
  if (flags & FLAGS.dictionary) throw unsupported("needs a dictionary");
  const sizeCode = (bytes.readUInt8(1) >> 4) & 7;
  return {
    flags,
    blockBytes: 256 * 4 ** sizeCode,
    contentBytes: flags & FLAGS.contentSize ? Number(bytes.readBigUInt64LE(2)) : undefined,
  };
}

async function readBlock(
  input: PackedInput,
  sizeBytes: number,
  { flags, blockBytes }: Omit<Descriptor, "contentBytes">,
): Promise<Buffer> {
  if (sizeBytes > blockBytes) throw new Error("a block is larger than its frame allows");
  if (!(flags & FLAGS.blockChecksum)) return input.read(sizeBytes);
  const stored = await input.read(sizeBytes + 4);
  const block = stored.subarray(0, sizeBytes);
  if (checksumOf(block) !== stored.readUInt32LE(sizeBytes)) throw new Error("a block's checksum is wrong");
  return block;
}

async function skip(input: PackedInput, sizeBytes: number): Promise<void> {
  for (let left = sizeBytes; left > 0; left -= HISTORY_BYTES) await input.read(Math.min(left, HISTORY_BYTES));
}

async function readWord(input: PackedInput): Promise<number> {
  return (await input.read(4)).readUInt32LE();
}

function isSkippable(magic: number): boolean {
  return magic >>> 4 === SKIPPABLE_FRAME >>> 4;
}

function checksumOf(bytes: Uint8Array): number {
  return digestOf(blockHasher.init().update(bytes));
}

function digestOf(hasher: IHasher): number {
  return Number.parseInt(hasher.digest("hex"), 16);
}

function unsupported(what: string): PermanentError {
  return new PermanentError(`the lz4 data ${what}, which is not supported. Pack it again with plain lz4.`);
}
