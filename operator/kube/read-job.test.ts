import { expect, it } from "vitest";
import { problemWith } from "../pods/check-job.ts";
import { readJob } from "./read-job.ts";

function specOf(vars: Record<string, string>) {
  const spec = { vars, input: [{ path: "$(lake)/$$(in)" }], output: { path: "$(lake)/out" } };
  return readJob({ metadata: { uid: "u", name: "job" }, spec }).spec;
}

it("replaces a job's variables once, before it is checked", () => {
  const spec = specOf({ lake: "s3://lake" });
  expect(spec).toEqual({ input: [{ path: "s3://lake/$(in)" }], output: { path: "s3://lake/out" } });
  expect(problemWith(spec, {})).toBeUndefined();
  expect(problemWith(specOf({ lake: "/srv" }), {})).toContain("The output /srv/out is not on a volume");
});

it("leaves an unknown variable for the check to name", () => {
  expect(problemWith(specOf({}), {})).toContain("spec.input[0].path: $(lake) is not in spec.vars");
});
