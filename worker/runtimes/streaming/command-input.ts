import type { Writable } from "node:stream";
import { KIB } from "../../../api/limits.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import type { Field } from "../../engine/field.ts";
import type { RecordEncoder } from "./framing/framing.ts";

/** What a pipe holds, so that the next block is made while the command reads the last. */
const BLOCK_BYTES = 60 * KIB;

/** A command's standard input, written in blocks. */
export class CommandInput {
  /** The command has stopped reading. That is no fault by itself: its exit status decides. */
  isClosed = false;
  readonly #stream: Writable;
  readonly #encode: RecordEncoder;
  readonly #out = new ByteWriter(2 * BLOCK_BYTES);

  constructor(stream: Writable, encode: RecordEncoder) {
    this.#stream = stream.on("error", () => {});
    this.#encode = encode;
  }

  /** A promise must be awaited before the next record. */
  put(key: Field, value: Field): Promise<void> | undefined {
    this.#encode(this.#out, key, value);
    return this.#out.length < BLOCK_BYTES ? undefined : this.#flush();
  }

  async end(): Promise<void> {
    await this.#flush();
    this.#stream.destroy();
  }

  #flush(): Promise<void> {
    return new Promise((resolve) => {
      this.#stream.write(this.#out.written(), (error) => {
        this.isClosed ||= Boolean(error);
        this.#out.length = 0;
        // A write that never has to wait would otherwise keep the command's output from being read.
        setImmediate(resolve);
      });
    });
  }
}
