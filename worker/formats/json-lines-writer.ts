import type { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import type { Column } from "../engine/encoding/column.ts";
import { CLOSE_OBJECT, writeJson, writeName } from "../engine/encoding/json.ts";
import type { CellRow } from "./cell-row.ts";
import type { FormatWriter, Send } from "./format-writer.ts";
import { LineWriter } from "./line-writer.ts";

/** What stands before each of a row's values. */
interface Names {
  columns: readonly Column[];
  block: Block;
  ends: number[];
}

export class JsonLinesWriter implements FormatWriter {
  readonly #lines: LineWriter;
  #names: Names = namesOf([]);

  constructor(send: Send) {
    this.#lines = new LineWriter(send);
  }

  emit(key: unknown, value: unknown): void {
    this.write({ key, value });
  }

  write(row: unknown): void {
    writeJson(this.#lines.startLine(), row);
    this.#lines.endLine();
  }

  writeCells({ columns, cells }: CellRow): boolean {
    if (cells.length === 0) return false;
    if (columns !== this.#names.columns) this.#names = namesOf(columns);
    const { block, ends } = this.#names;
    const out = this.#lines.startLine();
    for (let place = 0; place < cells.length; place++) {
      out.range(block, place === 0 ? 0 : ends[place - 1]!, ends[place]!);
      writeJson(out, cells[place], 1);
    }
    out.byte(CLOSE_OBJECT);
    this.#lines.endLine();
    return true;
  }

  close(): void {
    this.#lines.flush();
  }
}

function namesOf(columns: readonly Column[]): Names {
  const out = new ByteWriter();
  const ends = columns.map(({ name }, place) => {
    writeName(out, name, place === 0);
    return out.length;
  });
  return { columns, block: out.block, ends };
}
