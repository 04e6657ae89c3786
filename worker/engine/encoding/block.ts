import { KIB } from "../../../api/limits.ts";
import { kernels } from "../../kernels/kernels.ts";
import { arenaRoom, BUFFER, fixedRoom, scratchRoom } from "../../kernels/memory.ts";

/** The address of a block that is not in the kernels' memory. */
export const OUTSIDE = -1;

/**
 * Memory with both of its views at hand, since making a view costs more than copying a record. What is on the path of each
 * record lies in the kernels' memory. The rest lies outside, as does a record that is too large for its usual buffer.
 */
export class Block {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly address: number;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.address = bytes.buffer === BUFFER ? bytes.byteOffset | 0 : OUTSIDE;
  }

  /** Outside. Not cleared, and not resident until it is written to. */
  static allocate(sizeBytes: number): Block {
    return new Block(Buffer.allocUnsafeSlow(sizeBytes));
  }

  /** Inside, for good. */
  static fixed(sizeBytes: number): Block {
    return new Block(Buffer.from(BUFFER, fixedRoom(sizeBytes), sizeBytes));
  }

  /** For the rest of this attempt. It is inside, unless the attempt has asked for very many. */
  static scratch(sizeBytes: number): Block {
    return Block.spareScratch(sizeBytes) ?? Block.allocate(sizeBytes);
  }

  /** The same, but only if it can be inside. */
  static spareScratch(sizeBytes: number): Block | undefined {
    const address = scratchRoom(sizeBytes);
    return address ? new Block(Buffer.from(BUFFER, address, sizeBytes)) : undefined;
  }

  /**
   * The one large block of a process: a map's sort buffer, or a reducer's fetched segments. Each user takes it over from the
   * last, so memory never waits for the garbage collector, and its pages are faulted in once.
   */
  static arena(sizeBytes: number): Block {
    return new Block(Buffer.from(BUFFER, arenaRoom(sizeBytes), sizeBytes));
  }

  slice(start: number, end: number): Block {
    return new Block(this.bytes.subarray(start, end));
  }
}

export const NO_BLOCK: Block = Block.allocate(0);
/** A place in this block is an address. */
export const WHOLE_MEMORY: Block = new Block(Buffer.from(BUFFER));

/** A run of a block's bytes. */
export interface Stretch {
  block: Block;
  start: number;
  end: number;
}

export const STAGE_BYTES = 64 * KIB;
const stage = Block.fixed(STAGE_BYTES);

/** Where a kernel finds these bytes, of which there are at most `STAGE_BYTES`. If they had to be copied, they last until the next call. */
export function addressOf(block: Block, start: number, end: number): number {
  if (block.address !== OUTSIDE) return block.address + start;
  copyBytes(block, start, end, stage, 0);
  return stage.address;
}

/** Below this, a loop is done before a call into native code has begun. */
const NATIVE_COPY_BYTES = 40;

/** The ranges must not overlap, and must lie within their blocks. */
export function copyBytes(from: Block, start: number, end: number, to: Block, at: number): void {
  if (from.address !== OUTSIDE && to.address !== OUTSIDE)
    kernels.copy(to.address + at, from.address + start, end - start);
  else if (end - start > NATIVE_COPY_BYTES) to.bytes.set(from.bytes.subarray(start, end), at);
  else for (let i = 0; i < end - start; i++) to.bytes[at + i] = from.bytes[start + i]!;
}

/** How many of the next `limit` bytes are the same in both places. */
export function commonLength(a: Block, aStart: number, b: Block, bStart: number, limit: number): number {
  if (a.address !== OUTSIDE && b.address !== OUTSIDE)
    return kernels.commonLength(a.address + aStart, b.address + bStart, limit);
  let i = 0;
  while (i < limit && a.bytes[aStart + i] === b.bytes[bStart + i]) i++;
  return i;
}
