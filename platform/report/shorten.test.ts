import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { parseReport } from "../../api/report.ts";
import { HOT_REDUCER, largeReport, STRAGGLER } from "../../test/harness/reports.ts";
import { isOrdinary } from "./analysis.ts";
import { shortenReport } from "./shorten.ts";
import { withStatus } from "./with-status.ts";

const sizeOf = (report) => Buffer.byteLength(JSON.stringify(report));
const stored = (report) => parseReport(JSON.stringify(report), "it");
const loopOf = (length) => {
  const rounds = Array.from({ length }, (_, round) => [round, 1 / (round + 3)]);
  return { step: "rank", counter: "delta", above: 0, maxRounds: length, rounds };
};

it("leaves a small report whole", () => {
  const full = largeReport({ maps: 500, reducers: 20, pods: 4 });
  expect(stored(shortenReport(full))).toEqual(stored(full));
});

it("keeps all that stands out of a large one, and accounts for the rest", () => {
  const full = largeReport({ maps: 30_000, reducers: LIMITS.reduceTasks });
  const short = stored(shortenReport(full));
  expect(sizeOf(short)).toBeLessThanOrEqual(LIMITS.shortReportBytes);
  expect(short.attempts).toEqual(full.attempts.filter((attempt) => !isOrdinary(attempt)));
  const stragglers = short.attempts.filter(({ isStraggler }) => isStraggler).map(({ task }) => task);
  expect([stragglers, short.skew.map(({ task }) => task)]).toEqual([[STRAGGLER, HOT_REDUCER], [HOT_REDUCER]]);
  const batched = short.batches.reduce((sum, { attempts }) => sum + attempts, 0);
  expect([batched, short.omitted.attempts]).toEqual(
    new Array(2).fill(full.attempts.length - short.attempts.length),
  );
  expect(short.reducers.length + short.omitted.reducers).toBe(LIMITS.reduceTasks);
});

it("drops the names of inputs before it drops attempts, and thins a long loop", () => {
  const full = { ...largeReport({ maps: 2000, reducers: 1, pods: 4 }), loops: [loopOf(LIMITS.rounds)] };
  const short = stored(shortenReport(full));
  expect(sizeOf(short)).toBeLessThanOrEqual(LIMITS.shortReportBytes);
  expect(short.attempts).toHaveLength(full.attempts.length);
  expect(short.omitted.inputs).toBe(
    short.attempts.filter((it) => it.role === "map" && !it.otherInputs).length,
  );
  const rounds = short.loops[0].rounds.map(([round]) => round);
  expect([rounds.length, rounds[0], rounds.at(-1)]).toEqual([1001, 0, LIMITS.rounds - 1]);
});

it("fits when everything is at its limit, in the characters that JSON makes longest", () => {
  const text = (chars) => "\u0001".repeat(chars);
  const message = text(LIMITS.messageChars);
  const base = largeReport({ maps: 5000, reducers: LIMITS.reduceTasks, pods: 5000 });
  const failure = { outcome: "failed", cause: message, log: text(LIMITS.attemptLogChars) };
  const full = {
    ...base,
    inputs: new Array(LIMITS.inputs).fill(text(LIMITS.pathChars)),
    output: text(LIMITS.pathChars),
    warnings: new Array(20).fill(message),
    skew: new Array(5 * LIMITS.steps).fill({
      ...base.skew[0],
      hotKeys: new Array(LIMITS.hotKeys).fill({ key: text(LIMITS.hotKeyChars), records: 1 }),
    }),
    loops: new Array(LIMITS.steps).fill(loopOf(LIMITS.rounds)),
    counters: new Array(LIMITS.userCounters).fill([text(128), text(128), Number.MIN_SAFE_INTEGER]),
    attempts: base.attempts.map((attempt, i) => (i % 2 ? attempt : { ...attempt, ...failure })),
  };
  const time = new Date(0).toISOString();
  const step = { name: "s".repeat(LIMITS.stepNameChars), round: LIMITS.rounds };
  const row = {
    name: step.name,
    phase: "Succeeded",
    rounds: LIMITS.rounds,
    startTime: time,
    completionTime: time,
  };
  const steps = new Array(LIMITS.steps).fill(row);
  const status = {
    phase: "Failed",
    step,
    steps,
    conditions: [{ type: "Failed", reason: "TaskFailed", message }],
  };
  const short = withStatus(shortenReport(full), { namespace: "n".repeat(63), status });
  expect(sizeOf(short)).toBeLessThanOrEqual(LIMITS.shortReportBytes);
  expect(short.steps).toEqual(steps);
  const last = full.attempts
    .filter(({ outcome }) => outcome === "failed")
    .sort((a, b) => b.endMs - a.endMs)[0];
  expect(short.attempts).toContainEqual(last);
  for (const list of ["inputs", "warnings", "counters", "reducers", "batches"])
    expect(short[list], list).not.toEqual([]);
});
