import { expect, it } from "vitest";
import { SILENCE_MS } from "../../api/limits.ts";
import { ManualClock } from "../../test/harness/manual-clock.ts";
import { AwakeClock } from "./awake-clock.ts";

it("keeps time though nobody reads it, and leaves out a sleep", async () => {
  const machine = new ManualClock();
  const clock = new AwakeClock(machine);
  await machine.advance(60_500);
  expect(clock.now()).toBe(60_500);
  machine.jump(3_600_000);
  expect(clock.now() - 60_500).toBeLessThan(SILENCE_MS / 10);
});
