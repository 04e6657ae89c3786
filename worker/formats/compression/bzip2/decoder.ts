import { MIB } from "../../../../api/limits.ts";
import { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import { type Bits, expectValid } from "./bits.ts";
import { unrandomise } from "./randomised.ts";
import { readColumn } from "./symbols.ts";

const MEMBER_MAGIC = 0x425a68;
const BLOCK_MAGIC = 0x314159265359;
const END_MAGIC = 0x177245385090;
const BYTES_PER_LEVEL = 100_000;
/** After so many equal bytes comes the number of further ones. */
const RUN_BYTES = 4;
/** A block of runs unpacks to 45 MB, so it is given in pieces of about this size. */
const PIECE_BYTES = MIB;

/** CRC-32 with the highest bit first, which is not zlib's. */
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  return crc;
});

/** Hadoop writes repetitive data in bzip2's old "randomised" blocks, which no library in JavaScript reads. */
export class Bzip2Decoder {
  readonly #bits: Bits;
  /** Undefined between members. */
  #column: Int32Array | undefined;
  #memberCrc = 0;

  constructor(bits: Bits) {
    this.#bits = bits;
  }

  get isDone(): boolean {
    return this.#column === undefined && this.#bits.unreadBytes === 0;
  }

  /** The pieces of the next block, all of which must be at hand. A member's end and padding give none. */
  *next(): Generator<Uint8Array> {
    const bits = this.#bits;
    if (this.#column === undefined && bits.skipZeros()) return;
    this.#column ??= this.#startMember();
    const magic = bits.read(24) * 2 ** 24 + bits.read(24);
    expectValid(magic === BLOCK_MAGIC || magic === END_MAGIC, "a block's header");
    const crc = bits.readInt32();
    if (magic === END_MAGIC) {
      expectValid(crc === this.#memberCrc, "a checksum");
      bits.skipToByte();
      this.#column = undefined;
      return;
    }
    const isRandomised = bits.read(1);
    const origin = bits.read(24);
    const packed = unsort(this.#column.subarray(0, readColumn(bits, this.#column)), origin);
    if (isRandomised) unrandomise(packed);
    let found = -1;
    for (const { piece, isLast } of expandRuns(packed)) {
      found = extendCrc(found, piece);
      // Most blocks are one piece, and so are checked before any of their bytes is read.
      expectValid(!isLast || ~found === crc, "a checksum");
      yield piece;
    }
    this.#memberCrc = ((this.#memberCrc << 1) | (this.#memberCrc >>> 31)) ^ crc;
  }

  #startMember(): Int32Array {
    const magic = this.#bits.read(24);
    const level = this.#bits.read(8) - 0x30;
    expectValid(magic === MEMBER_MAGIC && level >= 1 && level <= 9, "the header");
    this.#memberCrc = 0;
    return new Int32Array(level * BYTES_PER_LEVEL);
  }
}

/** Inverts the Burrows-Wheeler transform. Each byte of the column gets the place of the next in its upper bits. */
function unsort(column: Int32Array, origin: number): Uint8Array {
  expectValid(origin < column.length, "a block's origin");
  const places = new Int32Array(257);
  for (let i = 0; i < column.length; i++) places[column[i]! + 1]!++;
  for (let byte = 1; byte < 256; byte++) places[byte]! += places[byte - 1]!;
  for (let i = 0; i < column.length; i++) column[places[column[i]! & 0xff]!++]! |= i << 8;
  const bytes = new Uint8Array(column.length);
  for (let i = 0, link = column[origin]!; i < bytes.length; i++) {
    link = column[link >> 8]!;
    bytes[i] = link;
  }
  return bytes;
}

function* expandRuns(packed: Uint8Array): Generator<{ piece: Uint8Array; isLast: boolean }> {
  let at = 0;
  do {
    const out = new ByteWriter(Math.min(2 * packed.length, 2 * PIECE_BYTES));
    at = expandPiece(packed, at, out);
    yield { piece: out.written(), isLast: at === packed.length };
  } while (at < packed.length);
}

/** Stops at the end of the run that fills the piece, and returns how far it came. */
function expandPiece(packed: Uint8Array, from: number, out: ByteWriter): number {
  for (let i = from, run = 0; i < packed.length; i++) {
    if (run === RUN_BYTES) {
      const more = packed[i]!;
      out.reserve(more);
      out.block.bytes.fill(packed[i - 1]!, out.length, out.length + more);
      out.length += more;
      if (out.length >= PIECE_BYTES) return i + 1;
      run = 0;
    } else {
      run = run > 0 && packed[i] === packed[i - 1] ? run + 1 : 1;
      out.byte(packed[i]!);
    }
  }
  return packed.length;
}

function extendCrc(before: number, bytes: Uint8Array): number {
  let crc = before;
  for (let i = 0; i < bytes.length; i++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ bytes[i]!]!;
  return crc;
}
