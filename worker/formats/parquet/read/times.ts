/** Dates and times as text. */
import { decodeText } from "../../../engine/encoding/text.ts";
import { DAY_MS, ENDLESS } from "../time.ts";

const DAY_SECONDS = 86_400;
const KEPT_DATES = 4096;
const ZERO = 0x30;
const COLON = 0x3a;
const POINT = 0x2e;
const TIME_MARK = 0x54;
const ZULU = 0x5a;

/** A time is put together here, since joined strings would have to be flattened by their first user. */
const text = Buffer.alloc(64);

/** A table has few days, and Date is slow to print one. */
const dates = new Map<number, string>();

export function dateOf(days: number): string {
  const known = dates.get(days);
  if (known !== undefined) return known;
  if (Math.abs(days) === ENDLESS.days) return days > 0 ? "infinity" : "-infinity";
  const date = new Date(days * DAY_MS);
  if (Number.isNaN(date.getTime())) throw new Error("a date is more than 270,000 years away");
  const text = date.toISOString().slice(0, -"T00:00:00.000Z".length);
  if (dates.size === KEPT_DATES) dates.clear();
  dates.set(days, text);
  return text;
}

/** Every digit of the column's unit is shown, so that the texts sort as the times do. */
export function timestamps(digits: number, isUtc: boolean): (stored: unknown) => string {
  const perSecond = 10 ** digits;
  const longPerSecond = BigInt(perSecond);
  const textOf = (seconds: number, fraction: number): string => {
    const days = Math.floor(seconds / DAY_SECONDS);
    const ofDay = (seconds - days * DAY_SECONDS) | 0;
    const minutes = (ofDay / 60) | 0;
    const date = dateOf(days);
    let at = 0;
    for (; at < date.length; at++) text[at] = date.charCodeAt(at);
    at = writeDigits(at, TIME_MARK, (minutes / 60) | 0, 2);
    at = writeDigits(at, COLON, minutes % 60, 2);
    at = writeDigits(at, COLON, ofDay % 60, 2);
    at = writeDigits(at, POINT, fraction | 0, digits);
    if (isUtc) text[at++] = ZULU;
    return decodeText(text, 0, at);
  };
  return (stored) => {
    if (typeof stored === "number") {
      // Both steps are exact for a safe number, and far quicker than the remainder of a double.
      const seconds = Math.trunc(stored / perSecond);
      const fraction = stored - seconds * perSecond;
      return fraction < 0 ? textOf(seconds - 1, fraction + perSecond) : textOf(seconds, fraction);
    }
    const ticks = stored as bigint;
    if (ticks === ENDLESS.ticks || ticks === -ENDLESS.ticks) return ticks > 0 ? "infinity" : "-infinity";
    const fraction = ((ticks % longPerSecond) + longPerSecond) % longPerSecond;
    return textOf(Number((ticks - fraction) / longPerSecond), Number(fraction));
  };
}

/** Writes a mark and then so many digits, and returns where they end. */
function writeDigits(start: number, mark: number, number: number, digits: number): number {
  text[start] = mark;
  for (let at = start + digits, rest = number; at > start; at--, rest = (rest / 10) | 0)
    text[at] = ZERO + (rest % 10);
  return start + digits + 1;
}
