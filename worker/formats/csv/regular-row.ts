import { LIMITS } from "../../../api/limits.ts";
import { addressOf, type Block, NO_BLOCK, STAGE_BYTES, type Stretch } from "../../engine/encoding/block.ts";
import { decodeText } from "../../engine/encoding/text.ts";
import { kernels } from "../../kernels/kernels.ts";
import { fixedWords } from "../../kernels/memory.ts";
import type { Dialect } from "./dialect.ts";

/** These follow `kernels/assembly/csv.ts`. */
const CELL_WORDS = 3;
const BARE = 0;
const HAS_DOUBLED_QUOTES = 2;
const NO_BYTE = -1;

const cells = fixedWords(CELL_WORDS * LIMITS.columns);
const CELLS = cells.byteOffset;

/**
 * The usual row: one line of valid UTF-8, in which nothing but doubling escapes a quote. A kernel finds its cells, and a cell
 * becomes a string only if it is asked for. They are valid until any such row is split again.
 */
export class RegularRow {
  width = 0;
  block: Block = NO_BLOCK;
  #origin = 0;
  readonly #quote: string;
  readonly #delimiterByte: number;
  readonly #quoteByte: number;
  readonly #commentByte: number;

  /** Undefined for a dialect that has no such rows. */
  static of(dialect: Dialect): RegularRow | undefined {
    const isUsual = Buffer.byteLength(dialect.delimiter) === 1 && !dialect.escapeMark;
    return isUsual ? new RegularRow(dialect) : undefined;
  }

  private constructor({ delimiter, quote, comment }: Dialect) {
    this.#quote = quote;
    this.#delimiterByte = delimiter.charCodeAt(0);
    this.#quoteByte = Buffer.from(quote)[0] ?? NO_BYTE;
    this.#commentByte = Buffer.from(comment)[0] ?? NO_BYTE;
  }

  /** Whether `endsOpen` can be given many lines at once. A comment would have to be found first. */
  get followsManyLines(): boolean {
    return this.#quoteByte !== NO_BYTE && this.#commentByte === NO_BYTE;
  }

  /** Whether a quoted cell is open at the end of a line. Undefined for a line that only a parser can judge. */
  endsOpen(line: Stretch, startsOpen: boolean): boolean | undefined {
    if (!this.#takes(line) || this.#quoteByte === NO_BYTE) return undefined;
    const { block, start, end } = line;
    const address = addressOf(block, start, end);
    return (
      kernels.endsInQuotes(
        address,
        address + end - start,
        this.#delimiterByte,
        this.#quoteByte,
        Number(startsOpen),
      ) === 1
    );
  }

  /** Returns false if the line is not such a row. */
  split(line: Stretch): boolean {
    if (!this.#takes(line)) return false;
    const { block, start, end } = line;
    const address = addressOf(block, start, end);
    this.block = block;
    this.#origin = start;
    this.width = kernels.splitCsv(
      address,
      address + end - start,
      this.#delimiterByte,
      this.#quoteByte,
      CELLS,
      LIMITS.columns,
    );
    return this.width > 0;
  }

  /** Where a cell lies in `block`, without its quotes. */
  startOf(place: number): number {
    return this.#origin + cells[CELL_WORDS * place]!;
  }

  endOf(place: number): number {
    return this.#origin + cells[CELL_WORDS * place + 1]!;
  }

  isQuoted(place: number): boolean {
    return cells[CELL_WORDS * place + 2] !== BARE;
  }

  /** Whether a cell's bytes are its text. */
  isVerbatim(place: number): boolean {
    return cells[CELL_WORDS * place + 2] !== HAS_DOUBLED_QUOTES;
  }

  cell(place: number): string {
    const text = decodeText(this.block.bytes, this.startOf(place), this.endOf(place));
    return this.isVerbatim(place) ? text : text.replaceAll(this.#quote + this.#quote, () => this.#quote);
  }

  cells(): string[] {
    const texts: string[] = [];
    while (texts.length < this.width) texts.push(this.cell(texts.length));
    return texts;
  }

  /** Whether some cell is quoted, or starts with a character of ASCII that can be seen. A row without one may be blank. */
  get isPlainlyFilled(): boolean {
    for (let place = 0; place < this.width; place++) {
      const start = this.startOf(place);
      const first = start < this.endOf(place) ? this.block.bytes[start]! : 0;
      if ((first > 0x20 && first < 0x80) || this.isQuoted(place)) return true;
    }
    return false;
  }

  #takes({ block, start, end }: Stretch): boolean {
    return start < end && end - start <= STAGE_BYTES && block.bytes[start] !== this.#commentByte;
  }
}
