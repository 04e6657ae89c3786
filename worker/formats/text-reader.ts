import type { Counts } from "../engine/counts.ts";
import type { Field } from "../engine/field.ts";
import { LineDecoder, openLines } from "./decoding.ts";
import type { LineReader } from "./line-reader.ts";
import type { RecordReader, StoredPiece } from "./record-reader.ts";

export async function readText(stored: StoredPiece): Promise<RecordReader> {
  return new TextReader(await openLines(stored), stored);
}

/** Each line is a record. Logs hold stray bytes, so without an `encoding` those are counted and not refused. */
export class TextReader implements RecordReader {
  readonly shape: RecordReader["shape"] = "line";
  protected readonly lines: LineReader;
  protected readonly decoder: LineDecoder;
  protected readonly counts: Counts;
  readonly #isStrict: boolean;

  constructor(lines: LineReader, { input, counts }: StoredPiece) {
    this.lines = lines;
    this.decoder = new LineDecoder(input);
    this.counts = counts;
    this.#isStrict = input.encoding !== undefined;
  }

  get offset(): number {
    return this.lines.offset;
  }

  get lineNumber(): number | undefined {
    return this.lines.lineNumber;
  }

  fill(): Promise<boolean> {
    return this.lines.fill();
  }

  next(): boolean {
    return this.lines.next();
  }

  record(): unknown {
    if (this.#isStrict) return this.decoder.strict(this.lines);
    const text = this.decoder.lenient(this.lines);
    if (this.decoder.wasAltered) this.counts.NON_UTF8_LINES++;
    return text;
  }

  line(into: Field): void {
    if (this.#isStrict) into.setData(this.decoder.strict(this.lines));
    else this.lines.line(into);
  }

  verbatim(): string {
    return this.decoder.lenient(this.lines);
  }
}
