import { expect, it } from "vitest";
import { StepLog } from "./step-log.ts";

const group = (step, round, stepsDone) => ({ step, stepsDone, config: { step: { round } } });
const time = (atMs) => new Date(atMs).toISOString();

it("counts a loop's rounds, and takes its steps for done only when the loop is", () => {
  const log = new StepLog(["a", "b", "c"]);
  const phases = () => log.statuses.map(({ phase }) => phase);
  log.advance(group(undefined, 0, 0), 0);
  expect(phases()).toEqual(["Pending", "Pending", "Pending"]);
  log.advance(group(0, 0, 0), 1);
  log.advance(group(1, 0, 0), 2);
  log.advance(group(0, 1, 0), 3);
  log.advance(group(1, 1, 0), 4);
  expect(phases()).toEqual(["Pending", "Running", "Pending"]);
  log.advance(group(2, 0, 2), 5);
  expect(phases()).toEqual(["Succeeded", "Succeeded", "Running"]);
  log.advance(undefined, 6);
  expect(log.statuses).toEqual([
    { name: "a", phase: "Succeeded", rounds: 2, startTime: time(1), completionTime: time(4) },
    { name: "b", phase: "Succeeded", rounds: 2, startTime: time(2), completionTime: time(5) },
    { name: "c", phase: "Succeeded", rounds: 1, startTime: time(5), completionTime: time(6) },
  ]);
});
