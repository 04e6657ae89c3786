/** Lays out a file: its row groups, and its footer. */
import { ByteWriter as ThriftWriter } from "hyparquet-writer";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import type { Send } from "../../format-writer.ts";
import { ARROW_SCHEMA_KEY } from "../arrow-schema.ts";
import type { Chunk, RowGroup } from "./chunk.ts";
import type { SchemaElement } from "./leaves.ts";

const MAGIC = Buffer.from("PAR1");

export class ParquetFile {
  readonly #send: Send;
  readonly #groups: RowGroup[] = [];
  #offset = 0;

  constructor(send: Send) {
    this.#send = send;
    this.#put([MAGIC]);
  }

  addGroup(rows: number, chunks: readonly Chunk[]): void {
    const columns: RowGroup["columns"] = [];
    for (const chunk of chunks) {
      columns.push(chunk.describe(this.#offset));
      this.#put(chunk.pieces);
    }
    const plainBytes = chunks.reduce((sum, chunk) => sum + chunk.plainBytes, 0);
    this.#groups.push({ columns, num_rows: BigInt(rows), total_byte_size: BigInt(plainBytes) });
  }

  finish(schema: SchemaElement[], arrowSchema: string | undefined): void {
    const out = new ThriftWriter();
    writeMetadata(out, {
      version: 2,
      created_by: "mapreduce-operator",
      schema,
      num_rows: this.#groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: this.#groups,
      metadata_length: 0,
      key_value_metadata: arrowSchema ? [{ key: ARROW_SCHEMA_KEY, value: arrowSchema }] : undefined,
    });
    this.#put([out.getBytes(), MAGIC]);
  }

  #put(pieces: readonly Uint8Array[]): void {
    for (const piece of pieces) {
      this.#send(piece);
      this.#offset += piece.length;
    }
  }
}
