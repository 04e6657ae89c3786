/** Scenarios of a storage that is away. */
import { expect, it } from "vitest";
import { calmWorld, workersOf, workloadOf } from "./large-jobs.ts";
import { OUTPUT } from "./model/workload.ts";
import { crashAppMaster, HOUR_MS, SMALL, statusOf, transcribe, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

const MINUTE_MS = 60_000;
const SHAPE = { ...SMALL, maps: 4, reducers: 3 };
const has = (world, name) => world.jobs.get("job-1").files.stat(`${OUTPUT}/${name}`) !== undefined;
const MOMENTS = {
  planning: () => true,
  mapping: (world) => workersOf(world).some(({ outputs }) => outputs.size > 0),
  reducing: (world) => statusOf(world).map?.percent === 100,
  committing: (world) => has(world, "part-00000"),
  clearing: (world) => has(world, "_SUCCESS"),
};

async function awayWhile(moment) {
  const world = calmWorld();
  const { ledger } = world.submit(workloadOf(SHAPE, "job"));
  await until(world, () => MOMENTS[moment](world));
  world.storageTrouble.odds = 1;
  return { world, ledger };
}

it.each(["planning", "mapping", "reducing", "committing"])(
  "outlasts 14 minutes while %s, says why, and repeats no task",
  async (moment) => {
    const { world, ledger } = await awayWhile(moment);
    await wait(world, 14 * MINUTE_MS);
    expect(statusOf(world)).toMatchObject({
      waiting: { for: "Storage" },
      message: "The job waits for its storage. The storage is away. The job fails if this lasts 900 s.",
    });
    world.storageTrouble.odds = 0;
    await runToEnd(world, HOUR_MS);
    expect(statusOf(world)).toMatchObject({ phase: "Succeeded", map: { failed: 0 }, reduce: { failed: 0 } });
    expect(ledger.succeededAttempts).toBe(SHAPE.maps + SHAPE.reducers);
  },
);

it("does not take a slow storage for one that is away, while that moves many parts", async () => {
  const world = calmWorld({ storageMs: 600 });
  world.submit(workloadOf({ ...SHAPE, reducers: 100, reduceMs: 10 }, "job"));
  const told = transcribe(world, /waits for its storage/);
  await runToEnd(world, HOUR_MS);
  expect([statusOf(world).phase, told]).toEqual(["Succeeded", []]);
});

it("outlasts an outage in which it also loses its AppMaster", async () => {
  const { world } = await awayWhile("committing");
  crashAppMaster(world);
  await wait(world, 10 * MINUTE_MS);
  expect(statusOf(world)).toMatchObject({ phase: "Committing", waiting: { for: "Storage" } });
  world.storageTrouble.odds = 0;
  await runToEnd(world, HOUR_MS);
});

it.each([
  ["mapping", /^The job gave up after waiting 900 s for its storage. The storage is away.$/],
  ["committing", /gave up after waiting 900 s .*\nIts commit may be unfinished.* mapreduce finish job -n /],
])("fails at the deadline while %s, and leaves no pod", async (moment, message) => {
  const { world } = await awayWhile(moment);
  await wait(world, 17 * MINUTE_MS);
  expect(statusOf(world)).toMatchObject({ phase: "Failed", message: expect.stringMatching(message) });
  expect(world.api.pods.size).toBe(0);
});

it("fails at the deadline where the storage hangs and never says no", async () => {
  const world = calmWorld();
  world.submit(workloadOf(SHAPE, "job"));
  await until(world, () => MOMENTS.mapping(world));
  world.storageTrouble.stalledUntilMs = 10 * HOUR_MS;
  await wait(world, 17 * MINUTE_MS);
  expect(statusOf(world).message).toMatch(/gave up after waiting 900 s .* the storage does not answer/);
});

it("lets a slow storage take longer over a commit than any one call may wait", async () => {
  const world = calmWorld();
  world.submit(workloadOf(SHAPE, "job"));
  await until(world, () => statusOf(world).phase === "Committing");
  // One call moves all parts, and must end within its 15 minutes whatever delays are drawn.
  world.scenario.storageMs = (14 * MINUTE_MS) / SHAPE.reducers;
  await wait(world, 20 * MINUTE_MS);
  expect(statusOf(world).phase).toBe("Committing");
  await runToEnd(world, 10 * HOUR_MS);
});

it("succeeds once its output is whole, though the storage never comes back", async () => {
  const world = calmWorld();
  const { files } = world.submit(workloadOf(SHAPE, "job"));
  await until(world, () => MOMENTS.clearing(world));
  // Time for the reply about the marker to arrive, and not for the staging to go.
  await wait(world, world.scenario.storageMs / 2);
  world.storageTrouble.odds = 1;
  await runToEnd(world, HOUR_MS);
  expect(files.list(`${OUTPUT}/_temporary`)).toHaveLength(1);
  expect(statusOf(world)).toMatchObject({
    phase: "Succeeded",
    warnings: [expect.stringContaining(`Run: mapreduce clean ${OUTPUT}`)],
  });
});
