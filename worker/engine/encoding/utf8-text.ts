import { type Block, NO_BLOCK, type Stretch } from "./block.ts";
import { decodeText } from "./text.ts";

/**
 * A text that no JavaScript will see, and that therefore stays bytes, where it lies in a reader's memory. It lasts until the
 * next record. To whatever has no short way for it, it is a string.
 */
export class Utf8Text implements Stretch {
  block: Block;
  start: number;
  end: number;

  constructor(block: Block = NO_BLOCK, start = 0, end = 0) {
    this.block = block;
    this.start = start;
    this.end = end;
  }

  toJSON(): string {
    return decodeText(this.block.bytes, this.start, this.end);
  }
}

/** From this length on, making a string and encoding it again costs more than one more object. */
export const LONG_TEXT_BYTES = 128;
