/** Text comes as its bytes, since JavaScript's order of strings is not that of their UTF-8. Only a UUID is a string. */
export type Bound = string | number | bigint | boolean | Uint8Array;

/** A column's least and greatest value, by which readers skip row groups. A wrong one loses rows, so in doubt there is none. */
export class Bounds {
  isInDoubt = false;
  #least: Bound | undefined;
  #greatest: Bound | undefined;

  add(value: Bound): void {
    const least = this.#least;
    const greatest = this.#greatest;
    if (least === undefined || precedes(value, least)) this.#least = value;
    if (greatest === undefined || precedes(greatest, value)) this.#greatest = value;
    if (Number.isNaN(value)) this.isInDoubt = true;
  }

  get range(): [least: Bound, greatest: Bound] | undefined {
    const least = this.#least;
    const greatest = this.#greatest;
    if (least === undefined || greatest === undefined || this.isInDoubt) return undefined;
    // The two zeros compare as equal, so the bounds must take in both.
    return [least === 0 ? -0 : least, greatest === 0 ? 0 : greatest];
  }
}

function precedes(a: Bound, b: Bound): boolean {
  if (typeof a === "number" && typeof b === "number") return a < b;
  return typeof a === "object" ? Buffer.compare(a, b as Uint8Array) < 0 : a < b;
}
