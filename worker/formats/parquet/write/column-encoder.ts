import { type Chunk, ChunkWriter } from "./chunk.ts";
import type { Codec } from "./codecs.ts";
import type { SchemaNode } from "./nesting.ts";
import { type Shredder, shredderFor } from "./shredding.ts";

/** Turns the cells of a column whose type is settled into one chunk for each leaf, row group after row group. */
export class ColumnEncoder {
  readonly #shredder: Shredder;
  readonly #codec: Codec;
  #chunks: ChunkWriter[] = [];

  constructor(nodes: readonly SchemaNode[], codec: Codec) {
    this.#shredder = shredderFor(nodes);
    this.#codec = codec;
    this.#startGroup();
  }

  add(cells: readonly unknown[]): void {
    for (const cell of cells) this.#shredder.add(cell, 0);
    for (const chunk of this.#chunks) chunk.takeBatch();
  }

  endGroup(): Chunk[] {
    const finished = this.#chunks.map((chunk) => chunk.finish());
    this.#startGroup();
    return finished;
  }

  /** A leaf whose dictionary has filled up once is not given another. */
  #startGroup(): void {
    this.#chunks = this.#shredder.leaves.map(
      (leaf, place) => new ChunkWriter(leaf, this.#codec, this.#chunks[place]?.usesDictionary ?? true),
    );
  }
}
