import { type Chunks, sourceOf } from "../chunks.ts";
import { Window } from "../window.ts";

/** A compressed file, for a decoder that takes it in pieces of known sizes. */
export class PackedInput extends Window {
  constructor(packed: Chunks) {
    super(sourceOf(packed));
  }

  /** The next bytes, which stay unread. */
  async peek(count: number): Promise<Buffer> {
    if (!(await this.ensure(count))) throw new Error("it ends early");
    return this.block.bytes.subarray(this.at, this.at + count);
  }

  /** The bytes are valid until more is read. */
  async read(count: number): Promise<Buffer> {
    await this.peek(count);
    return this.take(count);
  }
}
