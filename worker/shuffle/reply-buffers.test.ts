import { expect, it } from "vitest";
import { sleep } from "../../platform/clock.ts";
import { ManualClock } from "../../test/harness/manual-clock.ts";
import { ReplyBuffers } from "./reply-buffers.ts";

it("lends the same few buffers in the order of asking, and turns away those who waited too long", async () => {
  const clock = new ManualClock();
  const buffers = new ReplyBuffers(clock, { count: 2, sizeBytes: 8, waitMs: 150 });
  const seen = new Set();
  const use = (buffer) => {
    seen.add(buffer);
    return sleep(clock, 100);
  };
  const first = Array.from({ length: 6 }, () => buffers.lend(use));
  await clock.advance(200);
  const later = [buffers.lend(use), buffers.lend(use)];
  await clock.advance(100);
  expect(await Promise.all([...first, ...later])).toEqual([true, true, true, true, false, false, true, true]);
  expect(seen.size).toBe(2);
});

it("gets a buffer back from a reply that fails", async () => {
  const buffers = new ReplyBuffers(new ManualClock(), { count: 1, sizeBytes: 8, waitMs: 0 });
  await expect(buffers.lend(() => Promise.reject(new Error("hung up")))).rejects.toThrow("hung up");
  expect(await buffers.lend(async () => {})).toBe(true);
});
