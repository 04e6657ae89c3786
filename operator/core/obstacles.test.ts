import { expect, it } from "vitest";
import { jobOf, podOf, requestsFor, waiting } from "../../test/harness/operator-facts.ts";
import { starvedWait } from "./obstacles.ts";

const job = jobOf({ spec: { steps: [{ name: "links" }, { name: "rank", image: "other" }] } });

function waitOf(pods, missing = [], refusals = []) {
  const state = { pods: requestsFor(...pods.map(({ name }) => name), ...missing) };
  return starvedWait({ job, pods, refusals: new Map(refusals) }, state, "map");
}

it("tells of the obstacle that is most urgent", () => {
  const pods = ["Capacity", "Start", "Fault"].map((kind, i) => podOf(`map-1-${i}`, waiting(kind)));
  expect([1, 2, 3].map((count) => waitOf(pods.slice(0, count)).kind)).toEqual(["Capacity", "Start", "Fault"]);
});

it("is not misled by the running pods of another pool", () => {
  const pods = [podOf("map-1-0"), podOf("map-1-1-s1", waiting("Capacity", "waits for room."))];
  expect(waitOf(pods)).toEqual({ kind: "Capacity", message: "A map pod for the step rank waits for room." });
});

it("counts a refusal only for the pool that met it", () => {
  const refusals = [["map/1", { kind: "Quota", message: "waits for quota." }]];
  expect(waitOf([], ["map-1-0-s1"], refusals).kind).toBe("Quota");
  expect(waitOf([], ["map-1-0"], refusals).kind).toBe("Start");
});
