import { KIB } from "../../../api/limits.ts";
import type { Key } from "../../../api/module.ts";
import { Block } from "../../engine/encoding/block.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { RecordView } from "../../engine/encoding/record.ts";

/** Under `sort.groupBy`, `ctx.key` changes with each value. Few modules read it, so it stays bytes until one does. */
export class CurrentKey {
  readonly #head = new ByteWriter(Block.scratch(KIB));
  readonly #record = new RecordView();
  #key: Key | undefined;

  constructor(ctx: { key: Key }) {
    this.#key = ctx.key;
    Object.defineProperty(ctx, "key", {
      get: () => this.#decoded(),
      set: (key: Key) => {
        this.#key = key;
      },
    });
  }

  /** The first byte of the value is kept too, since it tells whether an original key comes before it. */
  follow({ block, start, contentStart, end }: RecordView): void {
    this.#head.clear();
    this.#head.range(block, start, Math.min(contentStart + 1, end));
    this.#key = undefined;
  }

  #decoded(): Key {
    if (this.#key !== undefined) return this.#key;
    this.#record.moveTo(this.#head.block, 0);
    this.#key = this.#record.key();
    return this.#key;
  }
}
