export type Bound = string | number | bigint | boolean | Uint8Array;

/** From here on, JavaScript's order of strings can differ from that of their UTF-8. */
const HIGH_UNITS = /[\ud800-\uffff]/;

/** A column's least and greatest value, by which readers skip row groups. A wrong one loses rows, so in doubt there is none. */
export class Bounds {
  #least: Bound | undefined;
  #greatest: Bound | undefined;
  #hasNaN = false;

  add(values: readonly Bound[]): void {
    const [first] = values;
    if (first === undefined) return;
    const precedes = first instanceof Uint8Array ? bytesPrecede : valuePrecedes;
    let least = this.#least ?? first;
    let greatest = this.#greatest ?? first;
    for (const value of values) {
      if (precedes(value, least)) least = value;
      else if (precedes(greatest, value)) greatest = value;
      else if (Number.isNaN(value)) this.#hasNaN = true;
    }
    this.#least = least;
    this.#greatest = greatest;
  }

  get range(): [least: Bound, greatest: Bound] | undefined {
    const least = this.#least;
    const greatest = this.#greatest;
    if (least === undefined || greatest === undefined || this.#hasNaN) return undefined;
    if (typeof least === "string" && HIGH_UNITS.test(`${least}${greatest}`)) return undefined;
    // The two zeros compare as equal, so the bounds must take in both.
    return [least === 0 ? -0 : least, greatest === 0 ? 0 : greatest];
  }
}

function valuePrecedes(a: Bound, b: Bound): boolean {
  return a < b;
}

function bytesPrecede(a: Bound, b: Bound): boolean {
  return Buffer.compare(a as Uint8Array, b as Uint8Array) < 0;
}
