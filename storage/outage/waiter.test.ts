import { expect, it } from "vitest";
import { sleep } from "../../platform/clock.ts";
import { ManualClock } from "../../test/harness/manual-clock.ts";
import { Outage } from "./outage.ts";
import { OutageWaiter } from "./waiter.ts";

const CALL = { what: "read /a", scope: "file" } as const;

function watch() {
  const clock = new ManualClock();
  const told = [];
  return { clock, told, waiter: new OutageWaiter(clock, (wait) => told.push(wait)) };
}

it("tries again after growing waits, tells of the wait, and then that it is over", async () => {
  const { clock, told, waiter } = watch();
  const tries = [];
  const result = waiter.outlast(CALL, async () => {
    if (tries.push(clock.now()) < 9) throw new Outage("away");
    return "back";
  });
  await clock.advance(60_000);
  expect(await result).toBe("back");
  expect(tries).toEqual([0, 100, 300, 700, 1500, 3100, 6300, 11_300, 16_300]);
  expect(told.slice(0, 2)).toEqual([undefined, { cause: "away", waitedMs: 2000 }]);
  expect(told.slice(-2)).toEqual([{ cause: "away", waitedMs: 16_000 }, undefined]);
});

it("throws any other error at once, and an outage at its limit", async () => {
  const { clock, waiter } = watch();
  await expect(waiter.outlast(CALL, () => Promise.reject(new Error("denied")))).rejects.toThrow("denied");
  waiter.limitMs = 3000;
  const ended = waiter.outlast(CALL, () => Promise.reject(new Outage("away"))).catch(() => clock.now());
  await clock.advance(60_000);
  expect(await ended).toBe(3100);
});

it("counts a call that hangs as a wait, but not while others are answered", async () => {
  const { clock, told, waiter } = watch();
  void waiter.outlast(CALL, () => new Promise(() => {}));
  for (let round = 0; round < 5; round++) {
    await clock.advance(9000);
    await waiter.outlast(CALL, async () => {});
  }
  expect(told.filter(Boolean)).toEqual([]);
  await clock.advance(15_000);
  expect(told.at(-1)).toEqual({
    cause: expect.stringMatching(/read \/a: .* does not answer/),
    waitedMs: 5000,
  });
});

it("does not blame the storage for time in which this process could hear no answer", async () => {
  const { clock, told, waiter } = watch();
  void waiter.outlast(CALL, () => new Promise(() => {}));
  clock.jump(3_600_000);
  await clock.advance(1000);
  expect(told).toEqual([undefined, undefined]);
});

it("ends the wait of an upload that goes on, and gives its next outage a time of its own", async () => {
  const { clock, told, waiter } = watch();
  waiter.limitMs = 3000;
  let sent = 0;
  const result = waiter.outlast(CALL, async (onStep) => {
    while (sent < 60) {
      await sleep(clock, 1000);
      onStep(++sent);
      if (sent === 1 || sent === 40) throw new Outage("busy");
    }
    return "whole";
  });
  await clock.advance(70_000);
  expect(await result).toBe("whole");
  expect(told.filter(Boolean)).toEqual([]);
});

it("holds an upload to its limit if it starts over, and always fails at one place", async () => {
  const { clock, waiter } = watch();
  waiter.limitMs = 10_000;
  const ended = waiter
    .outlast(CALL, async (onStep) => {
      onStep(1);
      throw new Outage("away");
    })
    .catch(() => clock.now());
  await clock.advance(60_000);
  expect(await ended).toBe(11_300);
});
