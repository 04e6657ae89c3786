import { expect, it } from "vitest";
import { LIMITS } from "../../../api/limits.ts";
import { History } from "./history.ts";

const SUCCESS = { result: { counters: [] } };
const FAILURE = { failure: { message: "it threw" } };

/** Begins a round, and returns a function that ends an attempt of it. */
function begin(history, round) {
  const spec = { place: { step: "loop", round, kind: "map" }, output: "records" };
  const stage = { spec, group: { spec: { stages: [spec] } } };
  history.begin(stage.group);
  return (id, outcome, { number = 0, endMs = 100 } = {}) =>
    history.addOutcome(
      { attempt: { id, role: "map", number }, ...outcome },
      { stage, placing: { startMs: 0, endMs } },
    );
}

it("keeps a loop's first and last rounds whole, and of the others what went wrong", () => {
  const history = new History();
  for (let round = 0; round < 20; round++) {
    const end = begin(history, round);
    if (round === 7) end("failed", FAILURE);
    end(round, SUCCESS);
  }
  expect(history.records.map(({ id }) => id)).toEqual([0, 15, 16, 17, 18, 19, "failed"]);
  expect(history.omitted.loopAttempts).toBe(14);
});

it("keeps the stragglers and the later attempts of an old round", () => {
  const history = new History();
  const end = begin(history, 1);
  end("usual", SUCCESS);
  end("slow", SUCCESS, { endMs: 15_000 });
  end("retry", SUCCESS, { number: 1 });
  begin(history, 9);
  expect(history.records.map(({ id, isStraggler }) => [id, isStraggler])).toEqual([
    ["slow", true],
    ["retry", undefined],
  ]);
});

it("keeps only the latest thousand failures of old rounds", () => {
  const history = new History();
  const end = begin(history, 1);
  begin(history, 9);
  for (let id = 0; id < 1002; id++) end(id, FAILURE);
  expect(history.records).toHaveLength(1000);
  expect(history.records[0].id).toBe(2);
});

it("has room for the logs of failures when those of successes have filled theirs, and frees it with old rounds", () => {
  const history = new History();
  const end = begin(history, 1);
  end("chatty", { ...SUCCESS, log: "x".repeat(LIMITS.jobLogChars) });
  expect(end("late", { ...SUCCESS, log: "hello" }).log).toBeUndefined();
  expect(end("failed", { ...FAILURE, log: "hello" }).log).toBe("hello");
  expect(history.omitted.logs).toBe(1);
  expect(begin(history, 9)("later", { ...SUCCESS, log: "hello" }).log).toBe("hello");
});

it("keeps the log of a killed attempt, in room that is not that of failures", () => {
  const history = new History();
  const spec = { place: { kind: "map" } };
  const ending = { stage: { spec, group: {} }, placing: {} };
  const log = "x".repeat(LIMITS.jobLogChars);
  history.addKill({ id: "slow", role: "map" }, ending, { cause: "its task is done", log });
  expect(history.records[0].log).toBe(log);
  expect(begin(history, 0)("failed", { ...FAILURE, log: "hello" }).log).toBe("hello");
});
