import { PermanentError } from "../../api/job-error.ts";
import { KIB, LIMITS, MIB } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { Block } from "../engine/encoding/block.ts";
import type { Field } from "../engine/field.ts";
import type { ByteSource } from "./chunks.ts";
import { LineEnds } from "./line-ends.ts";

const LF = 0x0a;
const CR = 0x0d;
/** A split reads this far past its end at a time, to finish its last line. */
const OVERRUN_BYTES = 16 * KIB;
/** Up to this size the block doubles. Then it takes the largest size at once, so that a long line is never held twice. */
const DOUBLING_BYTES = 8 * MIB;

export const WHOLE_STREAM = { start: 0, end: Number.POSITIVE_INFINITY };

export interface LineOptions {
  /** In place of LF, CRLF and CR. If it can overlap itself, only a whole file can be read. */
  delimiter?: Buffer;
  /** The range starts and ends where lines do, and owns exactly those within it. */
  isAligned?: boolean;
  /** `drop` takes away UTF-8's mark. `check` also refuses UTF-16's, and is the default. `refuse` takes neither. */
  byteOrderMark?: "keep" | "drop" | "check" | "refuse";
}

/** Where a range's source must start: early enough to see a delimiter that ends just inside it. */
export function firstByteFor(start: number, delimiter: Buffer | undefined): number {
  return Math.max(start + 1 - (delimiter?.length ?? 1), 0);
}

/**
 * The lines of one range of a file, by Hadoop's rule: a range owns each line that starts after its start and
 * not after its end, and the first range owns the first line.
 */
export class LineReader {
  block: Block;
  /** The current line in `block`, without its end. */
  start = 0;
  end = 0;
  /** Where the current line starts in the file. */
  offset = 0;

  readonly #source: ByteSource;
  readonly #options: LineOptions;
  readonly #rangeEnd: number;
  /** The size of the first block. A larger one is filled no faster, so that only a long line makes it resident. */
  readonly #readBytes: number;
  /** The part of `block` that holds data, and where in the file it starts. */
  #data: Buffer;
  #dataOffset: number;
  #at = 0;
  readonly #ends = new LineEnds();
  /** No delimiter starts between `#at` and here. */
  #searchedTo = 0;
  /** Where the first held line starts in `block`, while there is one. */
  #heldFrom: number | undefined;
  #isSkipping: boolean;
  #isAtFileEnd = false;
  #isDone = false;
  /** NaN in a range that does not start the file. */
  #lines: number;

  constructor(
    source: ByteSource,
    range: { start: number; end: number },
    block: Block,
    options: LineOptions = {},
  ) {
    this.#options = options;
    this.block = block;
    this.#source = source;
    this.#readBytes = block.bytes.length;
    this.#rangeEnd = options.isAligned ? range.end - 1 : range.end;
    this.#data = block.bytes.subarray(0, 0);
    this.#dataOffset = firstByteFor(range.start, options.delimiter);
    this.#isSkipping = range.start > 0 && !options.isAligned;
    this.#lines = range.start === 0 && !options.delimiter ? 0 : Number.NaN;
  }

  get lineNumber(): number | undefined {
    return this.#lines || undefined;
  }

  get isHolding(): boolean {
    return this.#heldFrom !== undefined;
  }

  /** Whether the record that is being read has passed the limit, so that `fill` would refuse it. */
  get isOverLimit(): boolean {
    return this.#data.length - (this.#heldFrom ?? this.#at) > LIMITS.recordBytes;
  }

  /** How far into the file the lines so far reach. */
  get position(): number {
    return this.#dataOffset + this.#at;
  }

  next(): boolean {
    if (this.#isSkipping && !this.#skipFirstLine()) return false;
    const offset = this.#dataOffset + this.#at;
    if (offset > this.#rangeEnd && this.#heldFrom === undefined) this.#isDone = true;
    if (this.#isDone || !this.#cutLine()) return false;
    this.offset = offset;
    this.#lines++;
    return offset > 0 || this.#dropByteOrderMark();
  }

  line(into: Field): void {
    into.set("text", this.block, this.start, this.end);
  }

  /** Adds the lines that follow to the current one, as far as they are at hand, owned, and fit. It does not count them. */
  extend(mostBytes: number): void {
    const limit = Math.min(this.#data.length, this.#rangeEnd - this.#dataOffset, this.start + mostBytes);
    const end = limit > this.#at ? this.#data.lastIndexOf(LF, limit - 1) : -1;
    if (end < this.#at) return;
    this.end = end;
    this.#at = end + 1;
    this.#ends.skipTo(this.#at);
  }

  /** Opens a record of several lines with the current one. The range owns it to its end, and its bytes are kept. */
  hold(): void {
    this.#heldFrom = this.start;
  }

  /** Makes one current line of all since `hold`, with the line ends between them. */
  joinHeld(): void {
    this.start = present(this.#heldFrom, "a held line");
    this.#heldFrom = undefined;
  }

  /** Each byte is searched once, and moved a bounded number of times, however little a read brings. */
  async fill(): Promise<boolean> {
    if (this.#isDone || this.#isAtFileEnd) return false;
    this.offset = this.position;
    if (this.isOverLimit) {
      this.#lines++;
      throw new PermanentError(`a line is longer than ${LIMITS.recordBytes / MIB} MiB. Is this file text?`);
    }
    const kept = this.#makeRoom();
    const wanted = Math.max(this.#rangeEnd - this.#dataOffset - kept, 0) + Math.max(OVERRUN_BYTES, kept);
    const target = this.block.bytes.subarray(kept, kept + Math.min(wanted, this.#readBytes));
    const count = await this.#source.read(target);
    this.#isAtFileEnd = count === 0;
    this.#data = this.block.bytes.subarray(0, kept + count);
    return true;
  }

  /** Brings the bytes that are still needed to the start of a block with room after them, and returns their number. */
  #makeRoom(): number {
    const dropped = this.#heldFrom ?? this.#at;
    const kept = this.#data.length - dropped;
    const isFull = kept === this.block.bytes.length;
    // The largest block has room for a line of the largest size, and its CRLF.
    if (isFull) this.block = Block.allocate(kept < DOUBLING_BYTES ? 2 * kept : LIMITS.recordBytes + 2);
    if (isFull || dropped > 0) this.#data.copy(this.block.bytes, 0, dropped);
    this.#dataOffset += dropped;
    this.#at -= dropped;
    this.#ends.drop(dropped);
    this.#searchedTo -= dropped;
    if (this.#heldFrom !== undefined) this.#heldFrom = 0;
    return kept;
  }

  #cutLine(): boolean {
    if (this.#options.delimiter !== undefined) return this.#cutAt(this.#options.delimiter);
    const data = this.#data;
    const start = this.#at;
    const end = this.#ends.find(this.block, start, data.length);
    const endsInCr = end < data.length && data[end] === CR;
    // A CR that is the last byte so far may be the first half of a CRLF.
    const isOpen = end + (endsInCr ? 1 : 0) === data.length;
    if (isOpen && (!this.#isAtFileEnd || start === data.length)) return false;
    this.start = start;
    this.end = end;
    if (isOpen) this.#at = data.length;
    else this.#at = end + (endsInCr && data[end + 1] === LF ? 2 : 1);
    return true;
  }

  #cutAt(delimiter: Buffer): boolean {
    const data = this.#data;
    const found = data.indexOf(delimiter, Math.max(this.#at, this.#searchedTo));
    if (found < 0) this.#searchedTo = firstByteFor(data.length, delimiter);
    if (found < 0 && (!this.#isAtFileEnd || this.#at === data.length)) return false;
    this.start = this.#at;
    this.end = found < 0 ? data.length : found;
    this.#at = found < 0 ? data.length : found + delimiter.length;
    return true;
  }

  /** The line in which the range starts belongs to an earlier range, so none of it needs keeping. */
  #skipFirstLine(): boolean {
    this.#isSkipping = !this.#cutLine();
    if (this.#isSkipping) {
      // Only what may be the start of a line's end is kept.
      const { delimiter } = this.#options;
      this.#at = delimiter
        ? firstByteFor(this.#data.length, delimiter)
        : this.#ends.find(this.block, this.#at, this.#data.length);
      this.#isDone = this.position > this.#rangeEnd;
    }
    return !this.#isSkipping;
  }

  /** Returns false if the mark was all that the file held. */
  #dropByteOrderMark(): boolean {
    const { byteOrderMark = "check" } = this.#options;
    if (byteOrderMark === "keep") return true;
    const head = this.block.bytes.toString("hex", 0, Math.min(this.end, 3));
    if (byteOrderMark !== "drop" && /^(fffe|feff)/.test(head)) throw markedAs("utf-16");
    if (head !== "efbbbf") return true;
    if (byteOrderMark === "refuse") throw markedAs("utf-8");
    this.start = 3;
    return this.#at > 3;
  }
}

export function markedAs(encoding: string): PermanentError {
  const advice = `Set the input's encoding to ${encoding}.`;
  return new PermanentError(`the file is ${encoding.toUpperCase()}, by its byte order mark. ${advice}`);
}
