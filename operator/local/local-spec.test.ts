import { expect, it } from "vitest";
import { SPEC } from "../../test/harness/operator-facts.ts";
import { localSpec } from "./local-spec.ts";

it("drops what tells pods apart at every level, and nothing else", () => {
  const pods = { resources: { limits: { cpu: 1 } }, podTemplate: { spec: {} } };
  const params = { image: "cat.png" };
  const step = { name: "a", image: "step", map: { ...pods, tasksPerPod: 2 }, reduce: pods, params };
  const job = { image: "job", podTemplate: {}, suspend: true, ttlSecondsAfterFinished: 0 };
  expect(localSpec({ ...SPEC, ...job, reduce: { ...pods, maxPods: 3 }, steps: [step] })).toEqual({
    ...SPEC,
    reduce: { maxPods: 3 },
    steps: [{ name: "a", map: { tasksPerPod: 2 }, reduce: {}, params }],
  });
});
