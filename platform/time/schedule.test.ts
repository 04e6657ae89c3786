import fc from "fast-check";
import { expect, it } from "vitest";
import { Schedule } from "./schedule.ts";
import { timeVarsAt } from "./time-vars.ts";
import { Zone } from "./zone.ts";

const at = Date.parse;
const timesOf = (text, zone, from, to) =>
  [...new Schedule(text, new Zone(zone)).between(at(from), at(to))].map((ms) =>
    new Date(ms).toISOString().slice(5, 16),
  );

// Berlin's clocks jump from 2:00 to 3:00 on 29 March 2026, and fall from 3:00 to 2:00 on 25 October.
it.each([
  [
    "a time that is jumped over runs an hour later",
    "30 2 * * *",
    "03-28T00",
    "03-30T12",
    ["03-28T01:30", "03-29T01:30", "03-30T00:30"],
  ],
  [
    "a time that comes twice runs once",
    "30 2 * * *",
    "10-24T00",
    "10-26T12",
    ["10-24T00:30", "10-25T00:30", "10-26T01:30"],
  ],
  [
    "each hour runs once in spring",
    "0 * * * *",
    "03-29T00",
    "03-29T02",
    ["03-29T00:00", "03-29T01:00", "03-29T02:00"],
  ],
  [
    "each hour runs once in autumn",
    "@hourly",
    "10-25T00",
    "10-25T02",
    ["10-25T00:00", "10-25T01:00", "10-25T02:00"],
  ],
  [
    "times near the jump stay in order",
    "10,50 2,3 * * *",
    "03-29T00",
    "03-29T05",
    ["03-29T01:10", "03-29T01:50"],
  ],
])("%s", (_, text, from, to, expected) => {
  expect(timesOf(text, "Europe/Berlin", `2026-${from}:00Z`, `2026-${to}:00Z`)).toEqual(expected);
});

it.each(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"])(
  "a nightly schedule in %s gives each day of a year exactly once",
  (name) => {
    const zone = new Zone(name);
    for (const text of ["0 0 * * *", "15 2 * * *", "30 23 * * *"]) {
      const times = [...new Schedule(text, zone).between(at("2026-01-01"), at("2027-01-01") - 1)];
      const days = times.map((ms) => timeVarsAt({ day: { format: "%F", offset: "-1d" } }, ms, zone).day);
      expect(days.map((day) => (at(day) - at(days[0])) / 86_400_000)).toEqual([...Array(365).keys()]);
    }
  },
);

it("finds the latest time as a walk through all of them does", () => {
  const texts = fc.constantFrom("*/7 * * * *", "30 2 * * *", "0 0 1 * 1", "5/20 1-3 * * *");
  const start = at("2026-10-23T00:00Z");
  const span = fc.tuple(fc.nat(3 * 86_400_000), fc.nat(86_400_000));
  const holds = (text, [offset, length]) => {
    const schedule = new Schedule(text, new Zone("Europe/Berlin"));
    const after = start + offset;
    expect(schedule.latest(after, after + length)).toBe(
      [...schedule.between(after + 1, after + length)].at(-1),
    );
  };
  fc.assert(fc.property(texts, span, holds), { numRuns: 20 });
});

it.each([
  ["0 2 * *", "is not five fields"],
  ["0 0 2 * * *", "is not five fields"],
  ["TZ=UTC 0 2 * * *", "give a zone in timeZone"],
  ["61 * * * *", "cannot be read"],
  ["0 0 30 2 *", "never comes"],
])("refuses the schedule %s", (text, message) => {
  expect(() => new Schedule(text, new Zone())).toThrow(message);
});

it("refuses a zone that does not exist", () => {
  expect(() => new Zone("Europe/Bärlin")).toThrow('there is no zone "Europe/Bärlin"');
});

it.each([
  ["%Y-%m-%d %H:%M:%S %z", undefined, "2026-03-30 00:30:00 +0200"],
  ["%F %T %z", "-1d", "2026-03-29 00:30:00 +0100"],
  ["%F %T", "-24h", "2026-03-28 23:30:00"],
  ["%y %j %u %G-W%V %s 100%%", "+0m", "26 089 1 2026-W14 1774823400 100%"],
  ["%G-W%V", "+277d", "2026-W53"],
])("formats %s with the offset %s", (format, offset, expected) => {
  expect(timeVarsAt({ v: { format, offset } }, at("2026-03-29T22:30Z"), new Zone("Europe/Berlin"))).toEqual({
    v: expected,
  });
});

it("refuses a format that it does not know", () => {
  expect(() => timeVarsAt({ v: { format: "%Q" } }, 0, new Zone())).toThrow(
    "timeVars.v.format: %Q is unknown",
  );
});
