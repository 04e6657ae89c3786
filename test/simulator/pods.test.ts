/** Scenarios of slow, dead and avoided pods. */
import { expect, it } from "vitest";
import { calmWorld, runLarge, workersOf, workloadOf } from "./large-jobs.ts";
import { crashAppMaster, HOUR_MS, SMALL, statusOf, transcribe, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

it.each([200, 2000])("asks each pod a few times for a reducer's share of %i maps", async (maps) => {
  const { ledger } = await runLarge({ maps, mapMs: 1000, reducers: 10, reduceMs: 2000, podsPerRole: 10 });
  expect(ledger.shuffleRequests / (10 * 10)).toBeLessThanOrEqual(6);
});

it.each([
  ["an attempt that the pod has started", 1, ({ attempts }) => [...attempts.values()][0]?.fraction > 0.5],
  ["no attempt that was given to the pod after its death", 0, ({ outputs }) => outputs.size > 0],
])("blames an OOM kill on %s", async (_, failed, isDue) => {
  const world = calmWorld();
  const { ledger } = world.submit(workloadOf({ ...SMALL, podsPerRole: 1 }, "job"));
  await until(world, () => workersOf(world).some(isDue));
  const { pod, process } = workersOf(world).find(isDue);
  process.isAlive = false;
  await wait(world, 1000);
  world.nodes.exit(pod, process, { is: "overused", reason: "ran out of memory" });
  ledger.failedAttempts.map = failed;
  await runToEnd(world, HOUR_MS);
  expect(statusOf(world)).toMatchObject({ phase: "Succeeded", map: { failed } });
});

it("waits out its only map pod while that is slow, and neither fails nor repeats a task", async () => {
  const world = calmWorld();
  const workload = workloadOf({ ...SMALL, maps: 3, reducers: 0, podsPerRole: 1 }, "job");
  const lines = transcribe(world, /map-\d+-\d+-\d+ (succeeded|failed)|killed/);
  world.submit(workload);
  await until(world, () => workersOf(world)[0]?.attempts.size > 0);
  await wait(world, 1000);
  const [worker] = workersOf(world);
  worker.slowness = 10;
  await until(world, () => lines.length >= 2);
  worker.slowness = 1;
  await runToEnd(world, HOUR_MS);
  expect(lines).toEqual([
    "map-1-0: map-0-1-0 succeeded",
    "map-1-0: map-1-1-0 succeeded",
    "map-1-0: map-2-1-0 succeeded",
  ]);
  expect(world.workers.size).toBe(1);
});

it.each([
  ["the AppMaster that avoids it", () => {}],
  ["a successor, whose inherited pods are kept off it", crashAppMaster],
])(
  "goes back to an avoided node after two minutes in which no other has room, under %s",
  async (_, strike) => {
    const world = calmWorld({ nodes: 5, podsPerNode: 1 });
    const failed = new Set();
    let bad: string | undefined;
    const fails = ({ index }, node) => {
      bad ??= node;
      if (node !== bad || failed.size === 3 || failed.has(index)) return false;
      failed.add(index);
      return true;
    };
    const lines = transcribe(world, /released .* tasks keep failing|no node is avoided|committed/);
    world.submit({ ...workloadOf({ ...SMALL, maps: 60, podsPerRole: 3 }, "job"), fails, onlyThrows: true });
    await until(world, () => lines.length === 1);
    const onAppMasterNode = ({ pods }) => [...pods.keys()].some((uid) => world.appMasters.has(uid));
    const home = world.nodes.all.find(onAppMasterNode);
    const roomOnly = (...nodes) => {
      for (const node of world.nodes.all) node.isReady = nodes.includes(node.name);
    };
    roomOnly();
    for (const { pod } of world.workers.values()) world.nodes.delete(pod.uid, true);
    await wait(world, 5000);
    strike(world);
    // Only an AppMaster may have its predecessor's node, and only the avoided node is left for workers.
    world.nodes.reserved = home.name;
    roomOnly(home.name);
    await wait(world, 10_000);
    roomOnly(bad, home.name);

    await wait(world, 90_000);
    expect(statusOf(world).message).toContain("waits for room on a node");
    await runToEnd(world, HOUR_MS);
    expect(lines.map((line) => line.replace(/^\S+ |map-\d+-\d+/g, ""))).toEqual([
      `released : tasks keep failing on ${bad}`,
      "no node is avoided now, since the job's pods find no room",
      "committed",
    ]);
  },
);
