import { toggleInDigest } from "../../../platform/digest.ts";
import type { CatalogPage } from "../../../platform/protocol/heartbeat.ts";

/**
 * The shuffle of a job without faults, for all of its reducers at once. On a cluster each of them keeps a table of
 * the maps, but thousands of those do not fit in one process. A reducer is done once it has heard the whole catalog.
 */
export class BulkShuffle {
  readonly #maps: number;
  #seen = 0;
  #digest = 0;

  constructor(maps: number) {
    this.#maps = maps;
  }

  /** Returns the same page, with its entries counted but left out. */
  absorb({ group, from, items }: CatalogPage): CatalogPage {
    for (const output of items.slice(this.#seen - from)) {
      if (output.state !== "ready") throw new Error(`the output of map ${output.map} is ${output.state}`);
      this.#digest = toggleInDigest(this.#digest, output.map, output.digest);
      this.#seen++;
    }
    return { group, from: from + items.length, items: [] };
  }

  digestAt(catalogLength: number): number | undefined {
    return catalogLength === this.#maps ? this.#digest : undefined;
  }
}
