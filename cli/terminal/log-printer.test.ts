import { expect, it } from "vitest";
import { LogPrinter } from "./log-printer.ts";

it("prints each attempt once, from its pod or else from the report", () => {
  const lines = [];
  const printer = new LogPrinter("map-1", undefined, (line) => lines.push(line));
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
  expect(() => new LogPrinter("3", undefined, () => {})).toThrow(/is no task/);
});
