import { KIB } from "../../api/limits.ts";
import { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import type { Send } from "./format-writer.ts";

const LF = 0x0a;
const FLUSH_BYTES = 512 * KIB;

/** Gathers lines into large blocks. A line that fails half way is written over by the next. */
export class LineWriter {
  readonly #out = new ByteWriter(Block.scratch(2 * FLUSH_BYTES));
  readonly #send: Send;
  /** Where the last whole line ends. */
  #lineStart = 0;

  constructor(send: Send) {
    this.#send = send;
  }

  startLine(): ByteWriter {
    this.#out.length = this.#lineStart;
    return this.#out;
  }

  endLine(): void {
    this.#out.byte(LF);
    this.#lineStart = this.#out.length;
    if (this.#lineStart >= FLUSH_BYTES) this.flush();
  }

  flush(): void {
    this.#send(this.#out.block.bytes.subarray(0, this.#lineStart));
    this.#out.clear();
    this.#lineStart = 0;
  }
}
