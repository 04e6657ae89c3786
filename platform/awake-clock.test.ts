import { expect, it } from "vitest";
import { SILENCE_MS } from "../api/limits.ts";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { AwakeClock } from "./awake-clock.ts";

it("keeps time though nobody reads it, and leaves out a sleep", async () => {
  const machine = new ManualClock();
  const clock = new AwakeClock(machine);
  await machine.advance(60_500);
  expect(clock.now()).toBe(60_500);
  machine.jump(3_600_000);
  expect(clock.now() - 60_500).toBeLessThan(SILENCE_MS / 10);
});

it("puts a timer off for as long as a sleep lasts, and it can still be cancelled", async () => {
  const machine = new ManualClock();
  const clock = new AwakeClock(machine);
  const fired: string[] = [];
  clock.after(5000, () => fired.push("kept"));
  const cancelled = clock.after(5000, () => fired.push("cancelled"));
  await machine.advance(2000);
  machine.jump(3_600_000);
  await machine.advance(2000);
  expect(fired).toEqual([]);
  cancelled.cancel();
  await machine.advance(1000);
  expect(fired).toEqual(["kept"]);
});
