import type { CatalogPage, MapOutput } from "../../../platform/protocol/heartbeat.ts";

export const CATALOG_PAGE = 10_000;

/** Each change to where a stage's map outputs are, in order. Workers follow it by its length. */
export class Catalog {
  #start = 0;
  #entries: MapOutput[] = [];

  get length(): number {
    return this.#start + this.#entries.length;
  }

  add(entry: MapOutput): void {
    this.#entries.push(entry);
  }

  /** Forgets all locations. The gap that this leaves in the numbers tells each worker to forget them too. */
  clear(): void {
    this.#start = this.length + 1;
    this.#entries = [];
  }

  pageAfter(length: number): Omit<CatalogPage, "group"> {
    const from = Math.max(length, this.#start);
    return { from, items: this.#entries.slice(from - this.#start, from - this.#start + CATALOG_PAGE) };
  }
}
