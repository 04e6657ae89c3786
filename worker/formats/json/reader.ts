import { messageOf } from "../../../api/job-error.ts";
import type { Field } from "../../engine/field.ts";
import { asLineBytes, LineDecoder } from "../decoding.ts";
import { jsonParser } from "../json-values.ts";
import { BadRecordError, type RecordReader, type StoredPiece } from "../record-reader.ts";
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
  readonly #parse: (text: string) => unknown;

  constructor(scanner: JsonScanner, { input, isCopy }: StoredPiece) {
    this.#scanner = scanner;
    this.#decoder = new LineDecoder(input);
    this.#parse = jsonParser(isCopy);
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
    return this.#valueOf(this.#decoder.strict(this.#scanner));
  }

  line(into: Field): void {
    const text = this.#decoder.strict(this.#scanner);
    // Without its layout, text that is not JSON might pass for some.
    this.#valueOf(text);
    into.setData(text.replace(LAYOUT, ""));
  }

  verbatim(): string {
    return this.#decoder.lenient(this.#scanner);
  }

  #valueOf(text: string): unknown {
    try {
      return this.#parse(text);
    } catch (error) {
      const advice = text.includes("\0")
        ? "If the file is UTF-16, set the input's encoding to utf-16."
        : "Mend it, or set map.maxBadRecords to skip such values.";
      throw new BadRecordError(`the value is not JSON: ${messageOf(error)}. ${advice}`);
    }
  }
}
