/** Dates and times as text. */
import { DAY_MS, ENDLESS } from "../time.ts";

const DAY_SECONDS = 86_400;
const KEPT_DATES = 4096;
const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));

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
  const textOf = (seconds: number, fraction: number): string =>
    `${secondsToText(seconds)}.${String(fraction).padStart(digits, "0")}${isUtc ? "Z" : ""}`;
  return (stored) => {
    if (typeof stored === "number") {
      const fraction = ((stored % perSecond) + perSecond) % perSecond;
      return textOf(Math.round((stored - fraction) / perSecond), fraction);
    }
    const ticks = stored as bigint;
    if (ticks === ENDLESS.ticks || ticks === -ENDLESS.ticks) return ticks > 0 ? "infinity" : "-infinity";
    const fraction = ((ticks % longPerSecond) + longPerSecond) % longPerSecond;
    return textOf(Number((ticks - fraction) / longPerSecond), Number(fraction));
  };
}

function secondsToText(seconds: number): string {
  const days = Math.floor(seconds / DAY_SECONDS);
  const ofDay = (seconds - days * DAY_SECONDS) | 0;
  const minutes = (ofDay / 60) | 0;
  return `${dateOf(days)}T${TWO_DIGITS[(minutes / 60) | 0]}:${TWO_DIGITS[minutes % 60]}:${TWO_DIGITS[ofDay % 60]}`;
}
