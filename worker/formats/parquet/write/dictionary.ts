import { MIB } from "../../../../api/limits.ts";

const MOST = { entries: 20_000, chars: MIB };

/** The distinct values of a column chunk, for as long as they are few. */
export class Dictionary {
  readonly entries: unknown[] = [];
  readonly #places = new Map<unknown, number>();
  #chars = 0;

  /** Appends the place of each value. Returns false, and appends none, if the dictionary is of no use for them. */
  encode(values: readonly unknown[], places: number[]): boolean {
    const lengthBefore = places.length;
    for (const value of values) {
      // A Map takes the two zeros for one.
      const place = Object.is(value, -0) ? undefined : (this.#places.get(value) ?? this.#enter(value));
      if (place === undefined) {
        places.length = lengthBefore;
        return false;
      }
      places.push(place);
    }
    return true;
  }

  #enter(value: unknown): number | undefined {
    if (typeof value === "string") this.#chars += value.length;
    // A Map tells bytes apart by their identity.
    if (typeof value === "object" || this.entries.length === MOST.entries || this.#chars > MOST.chars)
      return undefined;
    this.#places.set(value, this.entries.length);
    return this.entries.push(value) - 1;
  }
}
