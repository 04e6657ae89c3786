/** Dates and times, from the texts that the reader gives for them. Each function gives undefined for what does not fit. */
import { DAY_MS, DAY_NANOS, ENDLESS, JULIAN_EPOCH } from "../time.ts";

const DATE = /^(?:\d{4}|[+-]\d{6})-\d\d-\d\d$/;
const TIMESTAMP =
  /^([^T ]+)[T ](\d\d):([0-5]\d):([0-5]\d)(?:\.(\d+))?(?:(Z)|([+-])([01]\d|2[0-3]):([0-5]\d))?$/;
const USUAL_LOCAL = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d+$/;
const USUAL_UTC = new RegExp(USUAL_LOCAL.source.replace("$", "Z$"));
const DATE_CHARS = "2024-01-31".length;
const FRACTION_AT = "2024-01-31T12:00:00.".length;
const POWERS_OF_TEN = Array.from({ length: 10 }, (_, digits) => 10 ** digits);
const ZERO = 0x30;
const DAY_SECONDS = 86_400;
const KEPT_DATES = 4096;

/** A table has few days, and Date is slow to check one. A date is its text, or its digits as one number. */
const knownDays = new Map<string | number, number>();

export function daysOf(value: unknown): number | undefined {
  if (typeof value !== "string") return undefined;
  const known = knownDays.get(value);
  if (known !== undefined) return known;
  if (value === "infinity") return ENDLESS.days;
  if (value === "-infinity") return -ENDLESS.days;
  if (!DATE.test(value)) return undefined;
  // Date takes the 30th of February for a day in March.
  const date = new Date(value);
  if (!date.toJSON()?.startsWith(value)) return undefined;
  return remember(value, date.getTime() / DAY_MS);
}

/** In units with so many digits after the second's point. A zone must be there if, and only if, `isUtc`. */
export function ticksOf(value: unknown, digits: number, isUtc: boolean): number | bigint | undefined {
  const usual = typeof value === "string" ? usualTicksOf(value, digits, isUtc) : undefined;
  if (usual !== undefined) return usual;
  const match = typeof value === "string" ? TIMESTAMP.exec(value) : null;
  if (!match) return endlessTicksOf(value);
  const [, date, hour, minute, second, fraction = "", z, sign, zoneHour = 0, zoneMinute = 0] = match;
  const days = daysOf(date);
  const ofDay = 3600 * Number(hour) + 60 * Number(minute) + Number(second);
  const isTooFine = fraction.length > digits && /[1-9]/.test(fraction.slice(digits));
  if (days === undefined || ofDay > DAY_SECONDS || isTooFine || isUtc !== Boolean(z ?? sign))
    return undefined;
  const zone = (sign === "-" ? -1 : 1) * (3600 * Number(zoneHour) + 60 * Number(zoneMinute));
  const seconds = days * DAY_SECONDS + ofDay - zone;
  const part = Number(fraction.slice(0, digits).padEnd(digits, "0"));
  const whole = seconds * 10 ** digits;
  const isSafe = Number.isSafeInteger(whole) && Number.isSafeInteger(whole + part);
  return isSafe ? whole + part : BigInt(seconds) * 10n ** BigInt(digits) + BigInt(part);
}

/** For a time just as the reader prints it, which needs no string for each of its parts. */
function usualTicksOf(text: string, digits: number, isUtc: boolean): number | undefined {
  if (text.length !== FRACTION_AT + digits + Number(isUtc) || !(isUtc ? USUAL_UTC : USUAL_LOCAL).test(text))
    return undefined;
  const date = 10_000 * numberIn(text, 0, 4) + 100 * numberIn(text, 5, 2) + numberIn(text, 8, 2);
  const days = knownDays.get(date) ?? remember(date, daysOf(text.slice(0, DATE_CHARS)));
  if (days === undefined) return undefined;
  const ofDay = 3600 * numberIn(text, 11, 2) + 60 * numberIn(text, 14, 2) + numberIn(text, 17, 2);
  const whole = (days * DAY_SECONDS + ofDay) * POWERS_OF_TEN[digits]!;
  const ticks = whole + numberIn(text, FRACTION_AT, digits);
  return Number.isSafeInteger(whole) && Number.isSafeInteger(ticks) ? ticks : undefined;
}

function numberIn(text: string, start: number, digits: number): number {
  let number = 0;
  for (let at = start; at < start + digits; at++) number = 10 * number + text.charCodeAt(at) - ZERO;
  return number;
}

function remember(date: string | number, days: number | undefined): number | undefined {
  if (knownDays.size === KEPT_DATES) knownDays.clear();
  if (days !== undefined) knownDays.set(date, days);
  return days;
}

function endlessTicksOf(value: unknown): bigint | undefined {
  if (value === "infinity") return ENDLESS.ticks;
  return value === "-infinity" ? -ENDLESS.ticks : undefined;
}

/** The nanoseconds of the day, and then the Julian day. */
export function int96Of(value: unknown): Buffer | undefined {
  const ticks = ticksOf(value, 9, false);
  if (ticks === undefined) return undefined;
  const nanos = BigInt(ticks);
  const ofDay = ((nanos % DAY_NANOS) + DAY_NANOS) % DAY_NANOS;
  const bytes = Buffer.alloc(12);
  bytes.writeBigInt64LE(ofDay);
  bytes.writeInt32LE(Number((nanos - ofDay) / DAY_NANOS + JULIAN_EPOCH), 8);
  return bytes;
}
