import { messageOf } from "../../api/job-error.ts";
import type { Stretch } from "../engine/encoding/block.ts";
import type { CellRow } from "./cell-row.ts";
import { openLines } from "./decoding.ts";
import { JsonTape } from "./json-tape.ts";
import { jsonParser } from "./json-values.ts";
import type { LineReader } from "./line-reader.ts";
import type { RecordReader, StoredPiece } from "./record-reader.ts";
import { TextReader } from "./text-reader.ts";

const SPACE = 0x20;
const TAB = 0x09;

export async function readJsonLines(stored: StoredPiece): Promise<RecordReader> {
  return new JsonLinesReader(await openLines(stored), stored);
}

class JsonLinesReader extends TextReader {
  override readonly shape = "row";
  readonly #tape: JsonTape | undefined;
  readonly #parse: (line: Stretch) => unknown;

  constructor(lines: LineReader, stored: StoredPiece) {
    super(lines, stored);
    this.#tape = stored.isCopy && this.decoder.isPlain ? new JsonTape(undefined, true) : undefined;
    this.#parse = jsonParser(
      stored,
      this.decoder,
      (error, text) => `the line is not JSON: ${messageOf(error)}. ${adviceFor(text)}`,
    );
  }

  override next(): boolean {
    const { lines } = this;
    while (lines.next()) {
      const { bytes } = lines.block;
      let at = lines.start;
      while (at < lines.end && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
      if (at < lines.end) return true;
      this.counts.BLANK_ROWS++;
    }
    return false;
  }

  cells(): CellRow | undefined {
    return this.#tape?.cells(this.lines);
  }

  override record(): unknown {
    return this.#parse(this.lines);
  }
}

function adviceFor(text: string): string {
  if (text.includes("\0")) return "If the file is UTF-16, set the input's encoding to utf-16.";
  return /[[{,]\s*$/.test(text)
    ? "JSON Lines has one whole value on each line. For other JSON, set the input's format to json."
    : "Mend it, or set map.maxBadRecords to skip such lines.";
}
