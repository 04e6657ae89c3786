import { expect, it } from "vitest";
import { LogPrinter } from "./log-printer.ts";
import { parseTaskChoice } from "./task-choice.ts";

it("prints each attempt once, from its pod or else from the report", () => {
  const lines = [];
  const printer = new LogPrinter(parseTaskChoice("map-1", []), undefined, (line) => lines.push(line));
  printer.fromPod("not JSON");
  for (const entry of [
    { attempt: "map-1-1-1", msg: "attempt started" },
    { attempt: "map-1-1-1", msg: "live", stream: "stdout" },
    { attempt: "map-1-1-1", msg: "attempt failed", cause: "boom" },
    { attempt: "map-11-1-0", msg: "another task", stream: "stdout" },
  ])
    printer.fromPod(JSON.stringify(entry));
  const attempts = [
    { id: "map-1-1-0", log: "one\ntwo\n", outcome: "killed" },
    { id: "map-1-1-1", log: "live\n", outcome: "failed", cause: "boom" },
    { id: "reduce-1-1-0", log: "another role\n", outcome: "succeeded" },
  ];
  printer.fromReport({ attempts });
  expect(lines).toEqual([
    "[map-1 attempt 1] live",
    "[map-1 attempt 1] Failed: boom",
    "[map-1 attempt 0] one",
    "[map-1 attempt 0] two",
  ]);
  expect(() => parseTaskChoice("3", [])).toThrow(/is no task/);
});

const STEPS = ["links", "rank", "keys"];

function titlesOf(task: string, ids: string[], steps: string[]) {
  const lines = [];
  const printer = new LogPrinter(parseTaskChoice(task, steps), undefined, (line) => lines.push(line));
  printer.fromReport({ attempts: ids.map((id) => ({ id, log: "x", outcome: "succeeded" })) });
  return lines.map((line) => /^\[(\S+) attempt 0\] x$/.exec(line)[1]);
}

it.each([
  ["links", ["links.keys-3", "links.map-3"]],
  ["rank.2", ["rank.2.map-3", "rank.2.reduce-3"]],
  ["rank.map-3", ["rank.0.map-3", "rank.2.map-3"]],
  ["rank.0.map-3", ["rank.0.map-3"]],
  ["rank.reduce", ["rank.2.reduce-3"]],
  ["map-3", ["links.map-3", "rank.0.map-3", "rank.2.map-3"]],
  ["keys", ["keys.map-0"]],
  ["links.keys", ["links.keys-3"]],
])("chooses %s among the tasks of steps", (task, expected) => {
  const tasks = [
    "links.keys-3",
    "links.map-3",
    "rank.0.map-3",
    "rank.2.map-3",
    "rank.2.reduce-3",
    "keys.map-0",
  ];
  expect(
    titlesOf(
      task,
      tasks.map((name) => `${name}-1-0`),
      STEPS,
    ),
  ).toEqual(expected);
});

it("reads the ids of the release's planning attempts, and names the steps when a choice is none", () => {
  expect(titlesOf("map-00", ["keys1-map-0-1-0", "map-1-1-0"], [])).toEqual(["map-0"]);
  expect(() => parseTaskChoice("rnak", STEPS)).toThrow(/"rnak" is no task.*The steps are links, rank, keys/);
});
