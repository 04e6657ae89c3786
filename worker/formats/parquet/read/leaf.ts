import { type LeafForm, type ValueReader, valuesOf } from "./page-values.ts";
import type { Page, Pages } from "./pages.ts";

const BATCH_VALUES = 256;
const NO_PAGE: Page = { isDictionary: false, count: 0, encoding: "PLAIN", values: Buffer.alloc(0) };

/** The stored values of one column of one row group. Only one page at a time is unpacked, since a group can be huge. */
export class Leaf {
  readonly #pages: Pages;
  readonly #form: LeafForm;
  readonly #maxDefinition: number;
  #dictionary: unknown[] = [];
  #page = NO_PAGE;
  #at = 0;
  #readValues: ValueReader = () => {};
  /** Of the page, those that no batch has had yet. */
  #valuesLeft = 0;
  readonly #batch: unknown[] = new Array(BATCH_VALUES).fill(null);
  #batchAt = 0;
  #batchEnd = 0;

  constructor(pages: Pages, form: LeafForm, maxDefinition: number) {
    this.#pages = pages;
    this.#form = form;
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
    if (this.#at === this.#page.count && !this.#load())
      throw new Error("a column has fewer rows than its group");
    const { definitions } = this.#page;
    const at = this.#at++;
    if (definitions !== undefined && definitions[at] !== this.#maxDefinition) return null;
    if (this.#batchAt === this.#batchEnd) this.#readBatch();
    return this.#batch[this.#batchAt++];
  }

  #readBatch(): void {
    this.#batchAt = 0;
    this.#batchEnd = Math.min(this.#valuesLeft, BATCH_VALUES);
    this.#valuesLeft -= this.#batchEnd;
    this.#readValues(this.#batch, this.#batchEnd);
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
    valuesOf(page, page.count, this.#form, [])(this.#dictionary, page.count);
  }

  #start(page: Page): void {
    this.#page = page;
    this.#at = 0;
    this.#valuesLeft = page.definitions ? countOf(this.#maxDefinition, page.definitions) : page.count;
    this.#readValues = valuesOf(page, this.#valuesLeft, this.#form, this.#dictionary);
  }
}

function countOf(wanted: number, levels: Int32Array): number {
  let count = 0;
  for (let i = 0; i < levels.length; i++) if (levels[i] === wanted) count++;
  return count;
}
