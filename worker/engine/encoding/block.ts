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
const NATIVE_COPY_BYTES = 256;

/** The ranges must not overlap. */
export function copyBytes(from: Block, start: number, end: number, to: Block, at: number): void {
  const length = end - start;
  if (length > NATIVE_COPY_BYTES) {
    to.bytes.set(from.bytes.subarray(start, end), at);
  } else if (length < 4) {
    for (let i = 0; i < length; i++) to.bytes[at + i] = from.bytes[start + i]!;
  } else {
    const source = from.view;
    const target = to.view;
    const last = length - 4;
    for (let i = 0; i < last; i += 4) target.setInt32(at + i, source.getInt32(start + i, true), true);
    target.setInt32(at + last, source.getInt32(start + last, true), true);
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
