import { messageOf } from "../../../../api/job-error.ts";
import { type LeafForm, type ValueReader, valuesOf } from "./page-values.ts";
import type { Page, Pages } from "./pages.ts";
import type { Conversion } from "./values.ts";

const NO_PAGE: Page = { isDictionary: false, count: 0, encoding: "PLAIN", values: Buffer.alloc(0) };

/** In place of a value that cannot be given. It spoils only the rows that have it. */
export class Unreadable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** The values of one column of one row group. Only one page at a time is unpacked, since a group can be huge. */
export class Leaf {
  /** Until this is set, no value is an `Unreadable`. */
  hasUnreadable = false;
  readonly #pages: Pages;
  readonly #form: LeafForm;
  readonly #conversion: Conversion;
  readonly #maxDefinition: number;
  #dictionary: unknown[] = [];
  #page = NO_PAGE;
  #at = 0;
  #readValues: ValueReader = () => {};
  #isConverted = false;
  #hasNulls = false;
  readonly #one: unknown[] = [null];

  constructor(pages: Pages, form: LeafForm, conversion: Conversion, maxDefinition: number) {
    this.#pages = pages;
    this.#form = form;
    this.#conversion = conversion;
    this.#maxDefinition = maxDefinition;
  }

  /** How many of the optional and repeated fields above the next value are there. */
  get definition(): number {
    return (this.#load() ? this.#page.definitions?.[this.#at] : undefined) ?? this.#maxDefinition;
  }

  /** The depth of the list that the next value continues. 0 starts a row. */
  get repetition(): number {
    return (this.#load() ? this.#page.repetitions?.[this.#at] : undefined) ?? 0;
  }

  take(): unknown {
    this.fill(this.#one, 1);
    return this.#one[0];
  }

  /** Fills the start of `cells` with the next values and nulls. */
  fill(cells: unknown[], count: number): void {
    for (let start = 0; start < count; ) {
      if (!this.#load()) throw new Error("a column has fewer rows than its group");
      const entries = Math.min(count - start, this.#page.count - this.#at);
      const levels = this.#hasNulls ? this.#page.definitions : undefined;
      const values = levels ? countOf(this.#maxDefinition, levels, this.#at, this.#at + entries) : entries;
      this.#readValues(cells, start, start + values);
      if (!this.#isConverted) this.#convert(cells, start, start + values);
      if (levels) this.#spread(cells, start, values, entries, levels);
      this.#at += entries;
      start += entries;
    }
  }

  /** Moves values apart, from the back, to leave room for the nulls between them. */
  #spread(cells: unknown[], start: number, values: number, entries: number, levels: Int32Array): void {
    for (let from = values, to = entries; from < to; ) {
      to--;
      cells[start + to] = levels[this.#at + to] === this.#maxDefinition ? cells[start + --from] : null;
    }
  }

  #convert(cells: unknown[], start: number, end: number): void {
    const { convert, keepsNumbers } = this.#conversion;
    for (let i = start; i < end; i++) {
      const stored = cells[i];
      if (typeof stored === "string" || (keepsNumbers && typeof stored === "number")) continue;
      try {
        cells[i] = convert(stored);
      } catch (error) {
        cells[i] = new Unreadable(messageOf(error));
        this.hasUnreadable = true;
      }
    }
  }

  #load(): boolean {
    while (this.#at === this.#page.count) {
      const page = this.#pages.next();
      if (!page) return false;
      if (page.isDictionary) this.#readDictionary(page);
      else this.#start(page);
    }
    return true;
  }

  #readDictionary(page: Page): void {
    this.#dictionary = [];
    valuesOf(page, page.count, this.#form, [])(this.#dictionary, 0, page.count);
    if (this.#conversion.isShared) this.#convert(this.#dictionary, 0, page.count);
  }

  #start(page: Page): void {
    const { definitions, count, encoding } = page;
    const values = definitions ? countOf(this.#maxDefinition, definitions, 0, count) : count;
    this.#page = page;
    this.#at = 0;
    this.#hasNulls = values < count;
    this.#isConverted = this.#conversion.isShared && encoding.endsWith("DICTIONARY");
    this.#readValues = valuesOf(page, values, this.#form, this.#dictionary);
  }
}

function countOf(wanted: number, levels: Int32Array, start: number, end: number): number {
  let count = 0;
  for (let i = start; i < end; i++) if (levels[i] === wanted) count++;
  return count;
}
