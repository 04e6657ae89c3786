import { toggleInDigest } from "../../../platform/digest.ts";
import type { Orders } from "../../../platform/protocol/heartbeat.ts";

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

  /** Returns the same orders, with the catalog's page counted but left out. */
  absorb(orders: Orders): Orders {
    const { from, items } = orders.catalog;
    for (const output of items.slice(this.#seen - from)) {
      if (output.state !== "ready") throw new Error(`the output of map ${output.map} is ${output.state}`);
      this.#digest = toggleInDigest(this.#digest, output.map, output.digest);
      this.#seen++;
    }
    return { ...orders, catalog: { from: from + items.length, items: [] } };
  }

  digestAt(catalogLength: number): number | undefined {
    return catalogLength === this.#maps ? this.#digest : undefined;
  }
}
