/** Memory with both of its views at hand, since making a view costs more than copying a record. */
export class Block {
  readonly bytes: Buffer;
  readonly view: DataView;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Not cleared, and not resident until it is written to. */
  static allocate(sizeBytes: number): Block {
    return new Block(Buffer.allocUnsafeSlow(sizeBytes));
  }

  slice(start: number, end: number): Block {
    return new Block(this.bytes.subarray(start, end));
  }
}

export const NO_BLOCK: Block = Block.allocate(0);

/** Below this, a loop is done before a call into native code has begun. */
const NATIVE_COPY_BYTES = 320;

/** The ranges must not overlap. */
export function copyBytes(from: Block, start: number, end: number, to: Block, at: number): void {
  const length = end - start;
  if (length > NATIVE_COPY_BYTES) {
    to.bytes.set(from.bytes.subarray(start, end), at);
  } else if (length < 8) {
    for (let i = 0; i < length; i++) to.bytes[at + i] = from.bytes[start + i]!;
  } else {
    const source = from.view;
    const target = to.view;
    const last = length - 8;
    let i = 0;
    for (; i + 24 < last; i += 32) copyFourWords(source, start + i, target, at + i);
    for (; i < last; i += 8) copyWord(source, start + i, target, at + i);
    copyWord(source, start + last, target, at + last);
  }
}

/** Eight bytes, as a double. Every double keeps its bits on the way, except a NaN. */
function copyWord(source: DataView, from: number, target: DataView, to: number): void {
  const word = source.getFloat64(from, true);
  if (Number.isNaN(word)) {
    target.setInt32(to, source.getInt32(from));
    target.setInt32(to + 4, source.getInt32(from + 4));
  } else {
    target.setFloat64(to, word, true);
  }
}

/** With all loads before the first store, four words take less time than one after another. */
function copyFourWords(source: DataView, from: number, target: DataView, to: number): void {
  const a = source.getFloat64(from, true);
  const b = source.getFloat64(from + 8, true);
  const c = source.getFloat64(from + 16, true);
  const d = source.getFloat64(from + 24, true);
  if (Number.isNaN(a) || Number.isNaN(b) || Number.isNaN(c) || Number.isNaN(d)) {
    for (let i = 0; i < 32; i += 4) target.setInt32(to + i, source.getInt32(from + i));
  } else {
    target.setFloat64(to, a, true);
    target.setFloat64(to + 8, b, true);
    target.setFloat64(to + 16, c, true);
    target.setFloat64(to + 24, d, true);
  }
}

/** How many of the next `limit` bytes are the same in both places. */
export function commonLength(a: Block, aStart: number, b: Block, bStart: number, limit: number): number {
  const left = a.view;
  const right = b.view;
  let i = 0;
  while (i + 4 <= limit && left.getInt32(aStart + i, true) === right.getInt32(bStart + i, true)) i += 4;
  while (i < limit && left.getUint8(aStart + i) === right.getUint8(bStart + i)) i++;
  return i;
}
