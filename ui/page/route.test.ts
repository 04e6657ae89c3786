import { expect, it } from "vitest";
import { hashOf, routeOf } from "./route.ts";

it("reads back what it wrote, and leaves empty choices out", () => {
  const choices = { search: "a&b ?#%", attempt: "rank.3.map-7-1-0" };
  expect(routeOf(hashOf("a?b", { ...choices, kind: "" }))).toEqual({ job: "a?b", choices });
});

it.each([
  ["", ""],
  ["#/", ""],
  ["#/counts", "counts"],
  ["#/100%", "100%"],
])("takes %j for the job %j", (hash, job) => {
  expect(routeOf(hash)).toEqual({ job, choices: {} });
});
