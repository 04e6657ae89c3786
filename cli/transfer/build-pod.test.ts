import { expect, it } from "vitest";
import { SPEC } from "../../test/harness/operator-facts.ts";
import { buildTransferPod } from "./build-pod.ts";

it("mounts none of the job's code", () => {
  const module = { configMap: { name: "code" } };
  const spec = { ...SPEC, module, steps: [{ name: "a", module }] };
  const pod = buildTransferPod("transfer", { spec }, { image: "runtime:1", podTemplate: {} });
  expect(pod.spec.volumes.map(({ name }) => name)).toEqual(["mapreduce-tmp"]);
});
