import { expect, it } from "vitest";
import { hangCause } from "./exit-cause.ts";

const group = (fields) => ({
  progressTimeoutMs: { map: 2000, reduce: 3000 },
  commands: {},
  code: {},
  streaming: {},
  ...fields,
});

it("tells each kind of code its own way to show progress", () => {
  const mixed = group({ commands: { reduce: ["cat"], combine: ["cat"] }, code: { functions: 0 } });
  expect(hangCause("map", mixed)).toMatch(/2 s.*ctx.progress\(\) or raise map.progressTimeoutSeconds/);
  expect(hangCause("reduce", mixed)).toMatch(/3 s.*reporter:status:.*mapreduce.task.timeout/);
  expect(hangCause("reduce", mixed)).not.toContain("ctx.");
  const combining = group({ commands: { combine: ["cat"] }, streaming: { reporterPrefix: "say:" } });
  expect(hangCause("map", combining)).toContain("say:status:");
});
