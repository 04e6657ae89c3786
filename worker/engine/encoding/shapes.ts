/**
 * The lists of field names that a process has decoded, as a tree. Most objects have the names of the one before, so following
 * the tree compares a few bytes, and makes no string. A common shape then gets a literal of its own.
 */

import { type RowMaker, rowMaker } from "./row-maker.ts";
import { decodeText } from "./text.ts";

/** Objects that are used as maps have ever new names, which are not worth keeping. */
const MOST = { shapes: 4096, fields: 128, nameBytes: 128, likely: 8 };
const USES_BEFORE_COMPILING = 16;

let shapeCount = 0;

export class Shape {
  readonly names: readonly string[];
  /** Of the last name. */
  readonly #bytes: Buffer;
  readonly #longer = new Map<string, Shape>();
  /** The first few of them, which are found without making a string. */
  readonly #likely: Shape[] = [];
  #make: RowMaker | undefined;
  #uses = 0;

  constructor(names: readonly string[] = []) {
    this.names = names;
    this.#bytes = Buffer.from(names.at(-1) ?? "");
  }

  /** The shape with one more field, whose name is in these bytes. Undefined if the tree has no room for it. */
  with(bytes: Buffer, start: number, end: number): Shape | undefined {
    const likely = this.#likely;
    for (let i = 0; i < likely.length; i++) if (likely[i]!.endsIn(bytes, start, end)) return likely[i];
    return this.#withName(decodeText(bytes, start, end), end - start);
  }

  #withName(name: string, nameBytes: number): Shape | undefined {
    const isFull =
      shapeCount === MOST.shapes || this.names.length === MOST.fields || nameBytes > MOST.nameBytes;
    if (!this.#longer.has(name) && !isFull) {
      const longer = new Shape([...this.names, name]);
      this.#longer.set(name, longer);
      if (this.#likely.length < MOST.likely) this.#likely.push(longer);
      shapeCount++;
    }
    return this.#longer.get(name);
  }

  objectOf(cells: readonly unknown[]): Record<string, unknown> {
    if (this.#make) return this.#make(cells);
    if (++this.#uses === USES_BEFORE_COMPILING)
      this.#make = rowMaker(this.names.map((name, place) => [name, place]));
    return objectOf(this.names, cells);
  }

  forgetLonger(): void {
    this.#longer.clear();
    this.#likely.length = 0;
  }

  endsIn(bytes: Buffer, start: number, end: number): boolean {
    const own = this.#bytes;
    if (own.length !== end - start) return false;
    for (let i = 0; i < own.length; i++) if (own[i] !== bytes[start + i]) return false;
    return true;
  }
}

export const NO_FIELDS: Shape = new Shape();

/** Between attempts, so that one whose objects filled the tree does not slow all that follow it in this process. */
export function makeRoomForShapes(): void {
  if (shapeCount <= MOST.shapes / 2) return;
  NO_FIELDS.forgetLonger();
  shapeCount = 0;
}

/** A field named `__proto__` is like any other. */
export function objectOf(names: readonly string[], cells: readonly unknown[]): Record<string, unknown> {
  return Object.fromEntries(names.map((name, place) => [name, cells[place]]));
}
