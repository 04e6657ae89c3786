/** What the kernels find out about a page's values, which are in the plain encoding. */
import { KIB, MIB } from "../../../../api/limits.ts";
import { Block, WHOLE_MEMORY } from "../../../engine/encoding/block.ts";
import { kernels } from "../../../kernels/kernels.ts";
import { fixedWords } from "../../../kernels/memory.ts";

const LENGTH_BYTES = 4;
const IS_FULL = -1;

/** Only a page with a huge row is larger. It gets neither a dictionary nor bounds. */
const page = Block.fixed(2 * MIB);
const places = fixedWords(256 * KIB);
const entries = Block.fixed(MIB);
const bounds = fixedWords(2);

/** The distinct values of a column chunk, for as long as they are few. Making one ends the last. */
export class Dictionary {
  count = 0;
  /** Of a value, or zero if each has its own length. */
  readonly #width: number;
  #sizeBytes = 0;

  constructor(width: number) {
    this.#width = width;
    kernels.startDictionary(entries.address, entries.address + entries.bytes.length);
  }

  get plain(): Buffer {
    return entries.bytes.subarray(0, this.#sizeBytes);
  }

  /** The place of each value, valid until the next call. Undefined if they do not fit, and then no more may be entered. */
  enter(plain: Buffer, values: number): Int32Array | undefined {
    if (values > places.length || !stage(plain)) return undefined;
    const count = kernels.enterValues(
      page.address,
      page.address + plain.length,
      this.#width,
      places.byteOffset,
    );
    if (count === IS_FULL) return undefined;
    this.count = count;
    this.#sizeBytes = kernels.dictionaryEnd() - entries.address;
    return places.subarray(0, values);
  }
}

/** The least and the greatest of values that have lengths, if there are any. Undefined if they cannot be told. */
export function boundsIn(plain: Buffer): Buffer[] | undefined {
  if (plain.length === 0) return [];
  if (!stage(plain)) return undefined;
  kernels.findBounds(page.address, page.address + plain.length, bounds.byteOffset);
  const { bytes } = WHOLE_MEMORY;
  return Array.from(bounds, (at) =>
    Buffer.from(bytes.subarray(at + LENGTH_BYTES, at + LENGTH_BYTES + bytes.readUInt32LE(at))),
  );
}

function stage(plain: Buffer): boolean {
  return plain.length <= page.bytes.length && plain.copy(page.bytes) === plain.length;
}
