import { randomUUID } from "node:crypto";
import { messageOf } from "../../api/job-error.ts";
import { toJson } from "../engine/encoding/json.ts";
import { openLines } from "./decoding.ts";
import { FlatRows } from "./flat-rows.ts";
import type { FormatWriter, Send } from "./format-writer.ts";
import { BadRecordError, type RecordReader, type StoredPiece } from "./record-reader.ts";
import { TextReader } from "./text-reader.ts";
import { TextWriter } from "./text-writer.ts";

const SPACE = 0x20;
const TAB = 0x09;
/** No whole number of fewer digits is past what a double can count. */
const LONG_DIGITS = 16;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** Some exports write every number with a point. */
const WHOLE_NUMBER = /^(-?\d+)(?:\.0+)?$/;
const BIGINT_MARK = randomUUID();

export async function readJsonLines(stored: StoredPiece): Promise<RecordReader> {
  return new JsonLinesReader(await openLines(stored), stored);
}

export function writeJsonLines(send: Send): FormatWriter {
  const lines = new TextWriter(send);
  return {
    emit: (key, value) => lines.write(toJson({ key, value })),
    write: (row) => lines.write(toJson(row)),
    close: () => lines.close(),
  };
}

class JsonLinesReader extends TextReader {
  override readonly shape = "row";
  readonly #flatRows = new FlatRows();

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

  override record(): unknown {
    const text = this.decoder.strict(this.lines);
    return this.#flatRows.parse(text) ?? this.#parse(text);
  }

  #parse(text: string): unknown {
    try {
      const row = parseJson(text);
      this.#flatRows.learn(text, row);
      return row;
    } catch (error) {
      throw new BadRecordError(`the line is not JSON: ${messageOf(error)}. ${adviceFor(text)}`);
    }
  }
}

/** As `JSON.parse`, but a whole number that a double would round becomes a bigint. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!hasLongNumber(text)) return value;
  // Node 20 does not show a reviver the digits, so they pass through the parser as marked strings.
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    const digits = WHOLE_NUMBER.exec(token)?.[1];
    return digits && !Number.isSafeInteger(Number(digits)) ? `"${BIGINT_MARK}${digits}"` : token;
  });
  if (marked === text) return value;
  return JSON.parse(marked, (_, field: unknown) =>
    typeof field === "string" && field.startsWith(BIGINT_MARK)
      ? BigInt(field.slice(BIGINT_MARK.length))
      : field,
  );
}

/** Looks from the end of each stretch backwards, so that it skips most characters. */
function hasLongNumber(text: string): boolean {
  for (let start = 0; start + LONG_DIGITS <= text.length; ) {
    let at = start + LONG_DIGITS - 1;
    while (at >= start && isDigit(text.charCodeAt(at))) at--;
    if (at < start) return true;
    start = at + 1;
  }
  return false;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function adviceFor(text: string): string {
  if (text.includes("\0")) return "If the file is UTF-16, set the input's encoding to utf-16.";
  return /[[{,]\s*$/.test(text)
    ? "JSON Lines has one whole value on each line. Convert the file with jq -c, or read it with the format file."
    : "Mend it, or set map.maxBadRecords to skip such lines.";
}
