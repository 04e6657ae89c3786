/** The stored keys and values of one piece. It owns the records that follow each sync marker that starts in it. */
import { blockUnpacker, type Unpack } from "../compression/blocks.ts";
import { damaged } from "../damage.ts";
import type { StoredPiece } from "../record-reader.ts";
import { Window } from "../window.ts";
import { NAME, need, readVint, take, takeCount, takeSized, vintSize } from "./data-input.ts";
import { type Header, readHeader, SYNC_ESCAPE } from "./header.ts";

const LENGTHS_BYTES = 8;
const NOTHING = Buffer.alloc(0);

export async function openEntries({ piece, open }: StoredPiece): Promise<Entries> {
  let window = new Window(await open(0));
  const header = await readHeader(window);
  const unpack = header.codec && (await blockUnpacker(header.codec));
  // The records before the first marker belong to the first piece.
  if (piece.start === 0) return new Entries(header, window, piece.end, unpack);
  if (piece.start > window.position) window = new Window(await open(piece.start), piece.start);
  return new Entries(
    header,
    (await window.seek(header.sync, piece.end)) ? window : undefined,
    piece.end,
    unpack,
  );
}

export class Entries {
  readonly header: Header;
  /** That of the record, or of its block. */
  offset = 0;
  key: Buffer = NOTHING;
  value: Buffer = NOTHING;
  readonly #window: Window | undefined;
  readonly #end: number;
  readonly #unpack: Unpack | undefined;
  #block: { count: number; keys: Items; values: Items } | undefined;

  constructor(header: Header, window: Window | undefined, end: number, unpack: Unpack | undefined) {
    this.header = header;
    this.#window = window;
    this.#end = end;
    this.#unpack = unpack;
  }

  async fill(): Promise<boolean> {
    const window = this.#window;
    const { sync, hasBlocks } = this.header;
    while (window && (await window.ensure(1))) {
      this.offset = window.position;
      await need(window, 4);
      const length = window.block.view.getInt32(window.at);
      if (length !== SYNC_ESCAPE) {
        await (hasBlocks ? this.#loadBlock(window) : this.#loadRecord(window, length));
        return true;
      }
      if (!(await take(window, sync.length)).equals(sync)) throw damaged(NAME, "a sync marker is wrong");
      if (this.offset >= this.#end) break;
    }
    return false;
  }

  next(): boolean {
    const block = this.#block;
    if (!block) return this.#window !== undefined && this.#nextRecord(this.#window);
    if (block.count === 0) return false;
    block.count--;
    this.key = block.keys.take();
    this.value = block.values.take();
    return true;
  }

  async #loadRecord(window: Window, length: number): Promise<void> {
    await need(window, length < 0 ? length : LENGTHS_BYTES + length);
  }

  #nextRecord(window: Window): boolean {
    if (window.available < LENGTHS_BYTES) return false;
    const length = window.block.view.getInt32(window.at);
    if (length < 0 || window.available < LENGTHS_BYTES + length) return false;
    this.offset = window.position;
    const keyLength = window.take(LENGTHS_BYTES).readUInt32BE(4);
    if (keyLength > length) throw damaged(NAME, "a key is longer than its record");
    this.key = window.take(keyLength);
    this.value = this.#unpacked(window.take(length - keyLength));
    return true;
  }

  async #loadBlock(window: Window): Promise<void> {
    const count = await takeCount(window);
    const part = async (): Promise<Buffer> => this.#unpacked(await takeSized(window));
    const keys = new Items(await part(), await part());
    this.#block = { count, keys, values: new Items(await part(), await part()) };
  }

  #unpacked(stored: Buffer): Buffer {
    try {
      return this.#unpack && stored.length > 0 ? this.#unpack(stored) : stored;
    } catch (error) {
      throw damaged(NAME, error);
    }
  }
}

/** A block's keys or its values: their lengths, and then their bytes. */
class Items {
  readonly #lengths: Buffer;
  readonly #bytes: Buffer;
  #lengthAt = 0;
  #at = 0;

  constructor(lengths: Buffer, bytes: Buffer) {
    this.#lengths = lengths;
    this.#bytes = bytes;
  }

  take(): Buffer {
    const start = this.#at;
    try {
      this.#at += Number(readVint(this.#lengths, this.#lengthAt));
      this.#lengthAt += vintSize(this.#lengths, this.#lengthAt);
      if (this.#at < start || this.#at > this.#bytes.length) throw new RangeError();
    } catch {
      throw damaged(NAME, "a block holds less than it says");
    }
    return this.#bytes.subarray(start, this.#at);
  }
}
