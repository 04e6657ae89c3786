import { expect, it } from "vitest";
import { sleep } from "../platform/clock.ts";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { WorkQueue } from "./work-queue.ts";

const NEVER = Number.POSITIVE_INFINITY;

/** `starts` has the time at which each run of the handler began. */
function queueOf(handle) {
  const clock = new ManualClock();
  const starts = [];
  const noting = async () => {
    starts.push(clock.now());
    return handle(clock, starts.length);
  };
  const queue = new WorkQueue(clock, noting, () => {});
  queue.start();
  return { queue, clock, starts };
}

const slow = (clock) => sleep(clock, 100).then(() => NEVER);

it("runs a key once more after a run in which it was added, and never twice at once", async () => {
  const { queue, clock, starts } = queueOf(slow);
  for (let i = 0; i < 4; i++) {
    queue.add("a");
    await clock.advance(10);
  }
  await clock.advance(1000);
  expect(starts).toEqual([0, 100]);
});

it("runs eight keys at once", async () => {
  const { queue, clock, starts } = queueOf(slow);
  for (const key of "abcdefghi") queue.add(key);
  await clock.advance(1000);
  expect(starts).toEqual([...Array(8).fill(0), 100]);
});

it("backs off after failures, and starts small again after a success", async () => {
  const { queue, clock, starts } = queueOf((time, run) => {
    if (run === 4) return time.now() + 5000;
    if (run === 6) return NEVER;
    throw new Error("no answer");
  });
  queue.add("a");
  await clock.advance(60_000);
  expect(starts).toEqual([0, 100, 300, 700, 5700, 5800]);
});

it("runs nothing once it is stopped", async () => {
  const { queue, clock, starts } = queueOf((time) => time.now() + 100);
  queue.add("a");
  await clock.advance(150);
  queue.stop();
  queue.add("b");
  await clock.advance(1000);
  expect(starts).toEqual([0, 100]);
});
