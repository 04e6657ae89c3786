import { expect, it } from "vitest";
import { totalOf } from "./read-resources.ts";

const asking = (requests, fields = {}) => ({ resources: { requests }, ...fields });

it("adds containers, sidecars and overhead, and takes an init container only where it is the peak", () => {
  const spec = {
    initContainers: [asking({ cpu: "1" }, { restartPolicy: "Always" }), asking({ cpu: "4", memory: "1Ki" })],
    containers: [asking({ cpu: "500m", memory: "2Ki" }), asking({ memory: "1Ki" })],
    overhead: { cpu: "250m" },
  };
  expect(totalOf(spec, "requests")).toEqual({ cpu: 5.25, memory: 3072 });
  expect(totalOf({ ...spec, ...asking({ cpu: "8" }) }, "requests")).toEqual({ cpu: 8.25, memory: 3072 });
});
