/** What a checkpoint does for a job's pods. */
import { expect, it } from "vitest";
import { calmWorld, workersOf, workloadOf } from "./large-jobs.ts";
import { crashAppMaster, HOUR_MS, statusOf, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

const SHAPE = { maps: 20, mapMs: 5000, reducers: 2, reduceMs: 5000, podsPerRole: 5, transferMs: 100 };

it.each([
  ["with a checkpoint", SHAPE, 1],
  ["without one", { ...SHAPE, transferMs: undefined }, 5],
])("a long tail %s", async (_, shape, mapPods) => {
  const world = calmWorld();
  const workload = workloadOf(shape, "job");
  workload.spec.map.speculative = false;
  const durationMs = ({ role, index }) => (role === "map" && index === 0 ? 300_000 : 5000);
  const { ledger } = world.submit({ ...workload, durationMs });
  await wait(world, 200_000);
  expect(workersOf(world, "map")).toHaveLength(mapPods);
  await runToEnd(world, HOUR_MS);
  expect(ledger.succeededAttempts).toBe(22);
});

it("a storage that is slower than the tasks holds them back", async () => {
  const world = calmWorld();
  world.submit(workloadOf({ ...SHAPE, maps: 40, mapMs: 100, podsPerRole: 1, transferMs: 5000 }, "job"));
  let mostDrafts = 0;
  await until(world, () => {
    for (const { drafts } of workersOf(world)) mostDrafts = Math.max(mostDrafts, drafts.size);
    return statusOf(world).phase === "Succeeded";
  });
  expect(mostDrafts).toBe(8);
});

it("a job that gets on outlives any number of AppMasters", async () => {
  const world = calmWorld();
  world.submit(workloadOf({ ...SHAPE, maps: 60, podsPerRole: 1 }, "job"));
  for (let losses = 0; losses < 13; losses++) {
    await wait(world, 20_000);
    crashAppMaster(world);
  }
  await runToEnd(world, HOUR_MS);
  expect(statusOf(world)).toMatchObject({ phase: "Succeeded", runtime: { losses: 13 } });
});
