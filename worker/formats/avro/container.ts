/** An Avro container file is a header and blocks, each of which ends in the file's own sync marker. */
import { messageOf, PermanentError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import { damaged } from "../damage.ts";
import { HEAD_BYTES, wrongFormat } from "../file-kind.ts";
import type { StoredPiece } from "../record-reader.ts";
import { Window } from "../window.ts";
import { type UnpackBlock, unpackerFor } from "./codecs.ts";
import { Cursor, LONGEST_VARINT_BYTES } from "./cursor.ts";
import { parseSchema, type Schema } from "./schema.ts";

export const NAME = "Avro file";
const MAGIC = "Obj\x01";
const SYNC_BYTES = 16;

interface AvroBlock {
  records: number;
  bytes: Buffer;
}

interface Header {
  schema: Schema;
  unpack: UnpackBlock;
  sync: Buffer;
}

/** Undefined if the file has no bytes. */
export async function openBlocks({ piece, open, isCompressed }: StoredPiece): Promise<Blocks | undefined> {
  let window = new Window(await open(0));
  await window.ensure(HEAD_BYTES);
  if (window.available === 0) return undefined;
  if (window.ahead.toString("latin1", 0, MAGIC.length) !== MAGIC)
    throw await wrongFormat(NAME, window.ahead, !isCompressed);
  const header = await readHeader(window);
  if (piece.start > window.position) window = new Window(await open(piece.start), piece.start);
  const end = isCompressed ? Number.POSITIVE_INFINITY : piece.end;
  const hasMarker = await window.seek(header.sync, end);
  return new Blocks(window, header, hasMarker ? end : 0);
}

/** A piece owns the block after each marker that starts in it. */
export class Blocks {
  /** Where the latest block starts. */
  offset = 0;
  readonly schema: Schema;
  /** It stands at a marker. */
  readonly #window: Window;
  readonly #header: Header;
  readonly #end: number;

  constructor(window: Window, header: Header, end: number) {
    this.schema = header.schema;
    this.#window = window;
    this.#header = header;
    this.#end = end;
  }

  /** The bytes are valid until the next call. */
  async next(): Promise<AvroBlock | undefined> {
    const window = this.#window;
    const { sync, unpack } = this.#header;
    if (window.position >= this.#end || !(await window.ensure(SYNC_BYTES + 1))) return undefined;
    window.take(SYNC_BYTES);
    this.offset = window.position;
    const records = await readNumber(window, (cursor) => cursor.length());
    const sizeBytes = await readNumber(window, (cursor) => cursor.length());
    // A block's owner checks the marker after it, since no other piece would notice that a damaged one hides a block.
    const stored = await peek(window, sizeBytes + SYNC_BYTES);
    if (!stored.subarray(sizeBytes).equals(sync)) throw damaged(NAME, "a sync marker is wrong");
    try {
      return { records, bytes: await unpack(window.take(sizeBytes)) };
    } catch (error) {
      throw damaged(NAME, error);
    }
  }
}

/** Leaves the window at the header's marker. */
async function readHeader(window: Window): Promise<Header> {
  window.take(MAGIC.length);
  const metadata = new Map<string, string>();
  const readText = async (): Promise<string> =>
    String(await take(window, await readNumber(window, (cursor) => cursor.length())));
  const readRun = (): Promise<number> => readNumber(window, (cursor) => cursor.runLength());
  for (let count = await readRun(); count > 0; count = await readRun())
    for (let i = 0; i < count; i++) metadata.set(await readText(), await readText());
  const sync = Buffer.from(await peek(window, SYNC_BYTES));
  const unpack = await unpackerFor(metadata.get("avro.codec") ?? "null");
  try {
    return { schema: parseSchema(metadata.get("avro.schema") ?? ""), unpack, sync };
  } catch (error) {
    throw damaged(NAME, `its schema cannot be read: ${messageOf(error)}`);
  }
}

async function readNumber(window: Window, read: (cursor: Cursor) => number): Promise<number> {
  const wantedBytes = 2 * LONGEST_VARINT_BYTES;
  const isNearEnd = !(await window.ensure(wantedBytes));
  const cursor = new Cursor(window.ahead);
  try {
    const number = read(cursor);
    window.take(cursor.at);
    return number;
  } catch (error) {
    throw damaged(NAME, isNearEnd ? "it ends early" : error);
  }
}

async function peek(window: Window, count: number): Promise<Buffer> {
  if (count > LIMITS.recordBytes) {
    const advice = "Write it with smaller blocks and records, or restore it if it is damaged.";
    throw new PermanentError(
      `a block of the ${NAME} is larger than ${LIMITS.recordBytes / MIB} MiB. ${advice}`,
    );
  }
  if (!(await window.ensure(count))) throw damaged(NAME, "it ends early");
  return window.ahead.subarray(0, count);
}

async function take(window: Window, count: number): Promise<Buffer> {
  await peek(window, count);
  return window.take(count);
}
