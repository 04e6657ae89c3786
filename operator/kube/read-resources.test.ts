import { expect, it } from "vitest";
import { SLOT_LABEL, UID_LABEL } from "../../api/names.ts";
import { readPod } from "./read-pod.ts";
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

it("reads from the scheduler's words which resources a pod lacks", () => {
  const message =
    "0/3 nodes are available: 1 Too many pods, 2 Insufficient memory, 3 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 3 Insufficient memory.";
  const metadata = { labels: { [UID_LABEL]: "uid", [SLOT_LABEL]: "map-1-0" } };
  const status = { conditions: [{ type: "PodScheduled", reason: "Unschedulable", message }] };
  const { state } = readPod({ metadata, spec: {}, status }, 0);
  expect(state.obstacle.lacks).toEqual(["pods", "memory", "nvidia.com/gpu"]);
});
