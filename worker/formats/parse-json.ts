/** `JSON.parse` does the work. What it would refuse, round or reorder passes through it as a marked string. */
import { randomUUID } from "node:crypto";
import { exactNumber, inOrder, JsonLiteral, movesToFront } from "../engine/encoding/exact.ts";

/** No whole number of fewer digits is past what a double can count. */
const LONG_DIGITS = 16;
/**
 * A string, with its colon if it names a field, or a number, or one of the words that Python writes for a number. A string
 * ends at the first quote after an even run of backslashes, since a loop over its escapes would fill the stack at some millions.
 */
const TOKEN = /"(.*?)"(?<=(?<!\\)(?:\\\\)*")(\s*:)?|-?\d[\d.eE+-]*|NaN|-?Infinity/gs;
const WORD = /^(?:NaN|-?Infinity)$/;
/** Text without any of these comes out of a copy as it went in. */
const MAY_CHANGE = /\d[.eE]|\d{16}|-0|"\d+"\s*:/;
const VALUE_MARK = randomUUID();
const NAME_MARK = randomUUID();

/** For code. A whole number that a double would round is a bigint, and `NaN` and `Infinity` are numbers. */
export function parseJson(text: string): unknown {
  const value = parseIfStandard(text);
  if (value !== undefined && !hasLongNumber(text)) return value;
  const marked = text.replace(TOKEN, (token, content?: string) => {
    const isOdd =
      content === undefined && (WORD.test(token) || typeof new JsonLiteral(token).value === "bigint");
    return isOdd ? `"${VALUE_MARK}${token}"` : token;
  });
  if (marked === text) return value;
  return JSON.parse(marked, (_, field: unknown) => {
    const token = markedIn(field, VALUE_MARK);
    return token === undefined ? field : new JsonLiteral(token).value;
  });
}

/** For a copy. Numbers also keep their digits, and fields their order. */
export function parseExactJson(text: string): unknown {
  const value = parseIfStandard(text);
  if (value !== undefined && !MAY_CHANGE.test(text)) return value;
  const marked = text.replace(TOKEN, (token, content?: string, colon?: string) => {
    if (content !== undefined) return colon && movesToFront(content) ? `"${NAME_MARK}${content}":` : token;
    return survivesAsDouble(token) ? token : `"${VALUE_MARK}${token}"`;
  });
  return marked === text ? value : JSON.parse(marked, (_, field: unknown) => exactOf(field));
}

function survivesAsDouble(token: string): boolean {
  const { value } = new JsonLiteral(token);
  return Number.isFinite(value) && String(value) === token;
}

function exactOf(field: unknown): unknown {
  const token = markedIn(field, VALUE_MARK);
  if (token !== undefined) return exactNumber(token);
  const isObject = typeof field === "object" && field !== null && !Array.isArray(field);
  if (!isObject || !Object.keys(field).some((name) => name.startsWith(NAME_MARK))) return field;
  const entries = Object.entries(field).map(
    ([name, value]) => [markedIn(name, NAME_MARK) ?? name, value] as const,
  );
  return inOrder(
    Object.fromEntries(entries),
    entries.map(([name]) => name),
  );
}

function markedIn(field: unknown, mark: string): string | undefined {
  return typeof field === "string" && field.startsWith(mark) ? field.slice(mark.length) : undefined;
}

/** Undefined if the text is JSON but for its words. Any other fault throws. */
function parseIfStandard(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The stand-in has the word's length, so that the message names the right place.
    JSON.parse(text.replace(TOKEN, (token) => (WORD.test(token) ? " 0".padEnd(token.length) : token)));
    return undefined;
  }
}

/** Looks from the end of each stretch backwards, so that it skips most characters. */
function hasLongNumber(text: string): boolean {
  for (let start = 0; start + LONG_DIGITS <= text.length; ) {
    let at = start + LONG_DIGITS - 1;
    while (at >= start && isDigit(text.charCodeAt(at))) at--;
    if (at < start) return true;
    start = at + 1;
  }
  return false;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}
