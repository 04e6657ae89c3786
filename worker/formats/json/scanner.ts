/** Finds the records of a JSON file by its brackets and quotes alone. Whether each is JSON is for the parser to say. */
import { PermanentError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import type { Block } from "../../engine/encoding/block.ts";
import { markedAs } from "../line-reader.ts";
import type { Window } from "../window.ts";

const LF = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const CLOSERS = setOf("]}");
const SPACES = setOf(" \t\r\n");
/** What ends a number or a word. */
const BREAKS = setOf(' \t\r\n,"[]{}');
/** What each byte adds to the depth. */
const NESTING = Int8Array.from(setOf("[{"), (opens, byte) => opens - CLOSERS[byte]!);
const INCOMPLETE = -1;

/** Outside any array, or in one at the top: at its start, after an element, or after a comma. */
type Place = "outside" | "start" | "element" | "comma";

const EXPECTED: Record<Place, string> = {
  outside: "a value",
  start: 'a value or "]"',
  element: '"," or "]"',
  comma: "a value",
};

export class JsonScanner {
  /** The current record in `block`. */
  start = 0;
  end = 0;
  offset = 0;
  lineNumber = 1;
  readonly #window: Window;
  #place: Place = "outside";
  /** How many line ends the current record holds. */
  #innerLines = 0;

  constructor(window: Window) {
    this.#window = window;
  }

  get block(): Block {
    return this.#window.block;
  }

  async fill(): Promise<boolean> {
    const window = this.#window;
    if (window.isAtEnd) {
      if (window.available === 0 && this.#place === "outside") return false;
      const open = window.available > 0 ? "the value that starts here" : "its array";
      throw new PermanentError(
        `the JSON file ends inside ${open}. Restore it if it was cut short, or close what is open.`,
      );
    }
    if (window.available >= LIMITS.recordBytes) {
      const advice =
        "Only an array at the top of a file is read element by element, so move the records into one.";
      throw new PermanentError(`a JSON value is larger than ${LIMITS.recordBytes / MIB} MiB. ${advice}`);
    }
    await window.extend();
    return true;
  }

  next(): boolean {
    const window = this.#window;
    this.lineNumber += this.#innerLines;
    this.#innerLines = 0;
    const isAtValue = this.#skipToValue();
    this.offset = window.position;
    const end = isAtValue ? this.#findEnd() : INCOMPLETE;
    if (end === INCOMPLETE) return false;
    this.start = window.at;
    this.end = end;
    window.at = end;
    if (this.#place !== "outside") this.#place = "element";
    return true;
  }

  #skipToValue(): boolean {
    const window = this.#window;
    for (; this.#skipSpaces(); window.at++) {
      const byte = window.block.bytes[window.at]!;
      if (byte >= 0x80 && this.#place === "outside") {
        const mayBeCut = window.available < BYTE_ORDER_MARK.length && !window.isAtEnd;
        if (mayBeCut) return false;
        if (this.#skipsByteOrderMark()) continue;
      }
      if (!this.#takesPunctuation(byte)) return true;
    }
    return false;
  }

  /** Returns false if nothing else is at hand. */
  #skipSpaces(): boolean {
    const window = this.#window;
    const { bytes } = window.block;
    for (; window.available > 0 && SPACES[bytes[window.at]!]; window.at++)
      if (bytes[window.at] === LF) this.lineNumber++;
    return window.available > 0;
  }

  /** Returns false where a value starts. */
  #takesPunctuation(byte: number): boolean {
    const place = placeAfter(this.#place, byte);
    if (place) this.#place = place;
    else if (this.#place === "element" || !startsValue(byte)) throw this.#misplaced(byte);
    return place !== undefined;
  }

  /** Files that were joined have one in the middle, too. */
  #skipsByteOrderMark(): boolean {
    const window = this.#window;
    const head = window.ahead.subarray(0, BYTE_ORDER_MARK.length);
    if (window.position === 0 && /^(fffe|feff)/.test(head.toString("hex"))) throw markedAs("utf-16");
    const isMark = head.equals(BYTE_ORDER_MARK);
    if (isMark) window.at += head.length - 1;
    return isMark;
  }

  /** A value that is not whole yet is scanned again from its start, which is cheap since the window doubles. */
  #findEnd(): number {
    const { block, at } = this.#window;
    return BREAKS[block.bytes[at]!] ? this.#findClosing() : this.#findBreak();
  }

  #findBreak(): number {
    const { block, at: start, limit, isAtEnd } = this.#window;
    for (let at = start; at < limit; at++) if (BREAKS[block.bytes[at]!]) return at;
    return isAtEnd ? limit : INCOMPLETE;
  }

  #findClosing(): number {
    const { block, at: start, limit } = this.#window;
    const { bytes } = block;
    let depth = 0;
    let lines = 0;
    for (let at = start; at < limit; ) {
      const byte = bytes[at++]!;
      if (byte === QUOTE) at = afterString(bytes, at, limit);
      else if (byte === LF) lines++;
      else depth += NESTING[byte]!;
      if (depth > 0 || at > limit) continue;
      this.#innerLines = lines;
      return at;
    }
    return INCOMPLETE;
  }

  #misplaced(byte: number): PermanentError {
    this.offset = this.#window.position;
    const found = JSON.stringify(String.fromCharCode(byte));
    const advice = byte === 0 ? "If it is UTF-16, set the input's encoding to utf-16." : "Mend the file.";
    return new PermanentError(`the JSON has ${found} where ${EXPECTED[this.#place]} should be. ${advice}`);
  }
}

/** Undefined unless this byte is the punctuation of an array at the top, and in its right place. */
function placeAfter(place: Place, byte: number): Place | undefined {
  if (byte === OPEN_ARRAY && place === "outside") return "start";
  if (byte === COMMA && place === "element") return "comma";
  if (byte === CLOSE_ARRAY && (place === "start" || place === "element")) return "outside";
  return undefined;
}

function startsValue(byte: number): boolean {
  return byte !== COMMA && !CLOSERS[byte] && byte !== 0;
}

/** Past `limit` if the string is still open there. */
function afterString(bytes: Buffer, from: number, limit: number): number {
  for (let at = from; at < limit; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
    // Not a bad record to skip: after a lost quote, nothing tells where the next one starts.
    else if (byte === LF)
      throw new PermanentError(
        "a string in this JSON value is open at a line's end. Close its quote, or write \\n.",
      );
  }
  return limit + 1;
}

function setOf(characters: string): Uint8Array {
  return new Uint8Array(256).map((_, byte) => Number(characters.includes(String.fromCharCode(byte))));
}
