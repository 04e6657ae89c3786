import { messageOf } from "../../../api/job-error.ts";
import type { Stretch } from "../../engine/encoding/block.ts";
import type { Field } from "../../engine/field.ts";
import { asLineBytes, LineDecoder } from "../decoding.ts";
import { jsonParser } from "../json-values.ts";
import type { RecordReader, StoredPiece } from "../record-reader.ts";
import { Window } from "../window.ts";
import { JsonScanner } from "./scanner.ts";

/** JSON has none of these inside a string, so they only lay it out. */
const LAYOUT = /[\t\r\n][ \t\r\n]*/g;

/** Each element of an array at the top is a record, and so is any other value there. */
export async function readJson(stored: StoredPiece): Promise<RecordReader> {
  const source = asLineBytes(await stored.open(0), stored.input);
  return new JsonReader(new JsonScanner(new Window(source)), stored);
}

class JsonReader implements RecordReader {
  readonly shape = "row";
  readonly #scanner: JsonScanner;
  readonly #decoder: LineDecoder;
  readonly #parse: (value: Stretch) => unknown;

  constructor(scanner: JsonScanner, stored: StoredPiece) {
    this.#scanner = scanner;
    this.#decoder = new LineDecoder(stored.input);
    this.#parse = jsonParser(stored, this.#decoder, complain);
  }

  get offset(): number {
    return this.#scanner.offset;
  }

  get lineNumber(): number {
    return this.#scanner.lineNumber;
  }

  fill(): Promise<boolean> {
    return this.#scanner.fill();
  }

  next(): boolean {
    return this.#scanner.next();
  }

  record(): unknown {
    return this.#parse(this.#scanner);
  }

  line(into: Field): void {
    // Without its layout, text that is not JSON might pass for some.
    this.record();
    into.setData(this.#decoder.strict(this.#scanner).replace(LAYOUT, ""));
  }

  verbatim(): string {
    return this.#decoder.lenient(this.#scanner);
  }
}

function complain(error: unknown, text: string): string {
  const advice = text.includes("\0")
    ? "If the file is UTF-16, set the input's encoding to utf-16."
    : "Mend it, or set map.maxBadRecords to skip such values.";
  return `the value is not JSON: ${messageOf(error)}. ${advice}`;
}
