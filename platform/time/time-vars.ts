/** A schedule's `timeVars`. */
import type { TimeVar } from "../../api/cron-job.ts";
import { JobError } from "../../api/job-error.ts";
import { DAY_MS, type Zone } from "./zone.ts";

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** `wall` has the zone's reading in its UTC fields. */
type Code = (wall: Date, instantMs: number) => string;

const padded = (value: number, digits = 2): string => String(value).padStart(digits, "0");
const weekdayOf = (wall: Date): number => wall.getUTCDay() || 7;
const dayOfYear = (wall: Date): number =>
  Math.floor((wall.getTime() - Date.UTC(wall.getUTCFullYear())) / DAY_MS) + 1;
/** An ISO week is of the year in which its Thursday lies. */
const thursdayOf = (wall: Date): Date => new Date(wall.getTime() + (4 - weekdayOf(wall)) * DAY_MS);

const CODES: Record<string, Code> = {
  Y: (wall) => String(wall.getUTCFullYear()),
  y: (wall) => padded(wall.getUTCFullYear() % 100),
  m: (wall) => padded(wall.getUTCMonth() + 1),
  d: (wall) => padded(wall.getUTCDate()),
  H: (wall) => padded(wall.getUTCHours()),
  M: (wall) => padded(wall.getUTCMinutes()),
  S: (wall) => padded(wall.getUTCSeconds()),
  F: (wall) => wall.toISOString().slice(0, 10),
  T: (wall) => wall.toISOString().slice(11, 19),
  j: (wall) => padded(dayOfYear(wall), 3),
  u: (wall) => String(weekdayOf(wall)),
  G: (wall) => String(thursdayOf(wall).getUTCFullYear()),
  V: (wall) => padded(Math.ceil(dayOfYear(thursdayOf(wall)) / 7)),
  s: (_, instantMs) => String(Math.floor(instantMs / 1000)),
  z: (wall, instantMs) => {
    const minutes = Math.abs(wall.getTime() - instantMs) / 60_000;
    return `${wall.getTime() < instantMs ? "-" : "+"}${padded(Math.floor(minutes / 60))}${padded(minutes % 60)}`;
  },
  "%": () => "%",
};

export function timeVarsAt(
  vars: Record<string, TimeVar>,
  scheduledMs: number,
  zone: Zone,
): Record<string, string> {
  const entries = Object.entries(vars).map(([name, { format, offset }]) => {
    const { wallMs, instantMs } = shifted(scheduledMs, offset, zone);
    const text = format.replace(/%(.?)/gs, (whole, letter: string) => {
      const code = CODES[letter];
      if (code) return code(new Date(wallMs), instantMs);
      const known = Object.keys(CODES).map((each) => `%${each}`);
      throw new JobError(
        "InvalidSpec",
        `timeVars.${name}.format: ${whole} is unknown. Use ${known.join(" ")}.`,
      );
    });
    return [name, text];
  });
  return Object.fromEntries(entries);
}

function shifted(scheduledMs: number, offset = "0s", zone: Zone): { wallMs: number; instantMs: number } {
  const amount = Number.parseInt(offset, 10);
  const unitMs = UNIT_MS[offset.slice(-1)];
  if (unitMs !== undefined || amount === 0) {
    const instantMs = scheduledMs + amount * (unitMs ?? 0);
    return { wallMs: zone.wallOf(instantMs), instantMs };
  }
  // A day of the calendar may have 23 or 25 hours.
  const [instantMs] = zone.instantsOf(zone.wallOf(scheduledMs) + amount * DAY_MS);
  return { wallMs: zone.wallOf(instantMs), instantMs };
}
