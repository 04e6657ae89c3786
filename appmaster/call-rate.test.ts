import fc from "fast-check";
import { expect, it } from "vitest";
import { CallRate } from "./call-rate.ts";

const WINDOW_MS = 5000;
const END_MS = 20_000;

/** The moments of all calls, if each task asks again `lagMs` after its last, until it dies. */
function callsOf(callsPerSecond, tasks) {
  const rate = new CallRate();
  const calls = [];
  let alive = tasks.map((task) => ({ ...task, atMs: task.fromMs }));
  while (alive.length > 0) {
    const task = alive.reduce((a, b) => (a.atMs <= b.atMs ? a : b));
    const { waitMs, count } = rate.grant({ callsPerSecond, wanted: task.wanted }, task.atMs);
    const moments = Array.from({ length: count }, (_, i) => task.atMs + waitMs + (1000 * i) / callsPerSecond);
    calls.push(...moments.filter((ms) => ms < task.untilMs));
    task.atMs = moments.at(-1) + task.lagMs;
    alive = alive.filter(({ atMs, untilMs }) => atMs < untilMs);
  }
  return calls;
}

it("holds the rate to within a tenth over any 5 s while tasks come and go", () => {
  const habits = { wanted: fc.integer({ min: 1, max: 50 }), lagMs: fc.integer({ min: 1, max: 5 }) };
  const passing = fc.record({ ...habits, fromMs: fc.nat(END_MS), untilMs: fc.nat(END_MS) });
  const staying = fc.record({ ...habits, fromMs: fc.constant(0), untilMs: fc.constant(END_MS) });
  const property = fc.property(
    fc.integer({ min: 10, max: 150 }),
    staying,
    fc.array(passing, { maxLength: 4 }),
    (rate, first, others) => {
      const calls = callsOf(rate, [first, ...others]);
      for (let start = 0; start + WINDOW_MS <= END_MS; start += 500) {
        const count = calls.filter((ms) => ms >= start && ms < start + WINDOW_MS).length;
        expect(Math.abs(count / (5 * rate) - 1)).toBeLessThanOrEqual(0.1);
      }
    },
  );
  fc.assert(property, { numRuns: 50 });
});
