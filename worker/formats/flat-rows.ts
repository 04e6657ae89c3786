/**
 * A short cut for short JSON rows that have the same fields as earlier ones, none of them nested. `JSON.parse` enters each
 * short string in V8's table of unique strings, which makes it several times slower on rows full of ids.
 */

const MAX_SHAPES = 4;
/** V8 makes a longer field a view of its line, so a module that keeps the field keeps the line. */
const MAX_ROW_CHARS = 256;
/** A shape is learnt only after so many rows went the long way, and the next after twice as many. */
const FIRST_LESSON = 32;
/** A string without escapes, or a number that no bigint would hold better, or a word. */
const SCALAR = String.raw`(?:"([^"\\\0-\x1f]*)"|(-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null))`;

interface Shape {
  pattern: RegExp;
  names: string[];
  blank: Record<string, unknown>;
}

export class FlatRows {
  readonly #shapes: Shape[] = [];
  #misses = 0;
  #nextLesson = FIRST_LESSON;

  /** What `JSON.parse` would give, or undefined if the row has no known shape. */
  parse(text: string): object | undefined {
    if (text.length > MAX_ROW_CHARS) return undefined;
    for (const { pattern, names, blank } of this.#shapes) {
      const match = pattern.exec(text);
      if (match === null) continue;
      const row = { ...blank };
      for (let i = 0; i < names.length; i++) row[names[i]!] = match[2 * i + 1] ?? scalarOf(match[2 * i + 2]);
      return row;
    }
    return undefined;
  }

  /** Takes a row that went the long way. */
  learn(text: string, row: unknown): void {
    if (text.length > MAX_ROW_CHARS || this.#shapes.length === MAX_SHAPES) return;
    this.#misses++;
    if (this.#misses < this.#nextLesson) return;
    this.#nextLesson *= 2;
    const names = Object.keys(Object(row));
    if (names.includes("__proto__")) return;
    const fields = names.map(
      (name) => `${JSON.stringify(name).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}: ?${SCALAR}`,
    );
    const pattern = new RegExp(`^\\{${fields.join(", ?")}\\}$`);
    if (pattern.test(text)) this.#shapes.push({ pattern, names, blank: { ...Object(row) } });
  }
}

function scalarOf(token: string | undefined): unknown {
  if (token === "null") return null;
  return token === "true" || token === "false" ? token === "true" : Number(token);
}
