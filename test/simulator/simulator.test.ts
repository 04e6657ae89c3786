import { describe, expect, it } from "vitest";
import { isActive } from "../../api/status.ts";
import { runLarge, workloadOf } from "./large-jobs.ts";
import { NO_CAPS } from "./scenario.ts";
import { runToEnd, simulate } from "./simulate.ts";
import { World } from "./world/world.ts";

const HOUR_MS = 3_600_000;
const SMALL = { maps: 2, mapMs: 2000, reducers: 1, reduceMs: 2000, podsPerRole: 2 };
const LARGE = { maps: 400, mapMs: 30_000, reducers: 1, reduceMs: 2000, podsPerRole: 20 };

function calmWorld(room) {
  const calm = { caps: NO_CAPS, storageMs: 50, keepsWorkers: false, workloads: [], faults: [] };
  return new World({ nodes: 3, podsPerNode: 20, ...calm, ...room }, 1);
}

const wait = (world, ms) => world.clock.runUntil(() => false, world.clock.nowMs + ms);
const statusOf = (world, name) => [...world.api.jobs.values()].find((job) => job.name === name).status;

it.each([0, 100, 200])("keeps every invariant through the faults of 100 seeds after %i", (before) => {
  for (let seed = before + 1; seed <= before + 100; seed++) {
    expect(() => simulate(seed), `npm run simulate -- replay ${seed}`).not.toThrow();
  }
});

it.each([11_543, 51_043])("ends the job of seed %i, whose only map pod is slow for a time", (seed) => {
  expect(() => simulate(seed)).not.toThrow();
});

it("replays a seed exactly", () => {
  const [first, second] = [[], []];
  simulate(7, (line) => first.push(line));
  simulate(7, (line) => second.push(line));
  expect(first.length).toBeGreaterThan(5);
  expect(second).toEqual(first);
});

it.each([200, 2000])("asks each pod a few times for a reducer's share of %i maps", (maps) => {
  const { ledger } = runLarge({ maps, mapMs: 3000, reducers: 10, reduceMs: 2000, podsPerRole: 10 });
  expect(ledger.shuffleRequests / (10 * 10)).toBeLessThanOrEqual(6);
});

it.each([
  ["an attempt that the pod has started", 1, (worker) => worker.task?.fraction > 0.5],
  ["no attempt that was given to the pod after its death", 0, (worker) => worker.outputs.size > 0],
])("blames an OOM kill on %s", (_, failed, isDue) => {
  const world = calmWorld({});
  world.submit(workloadOf({ ...SMALL, podsPerRole: 1 }, "job"));
  const victim = () => [...world.workers.values()].find(isDue);
  world.clock.runUntil(() => victim() !== undefined, HOUR_MS);
  const { pod, process, job } = victim();
  process.isAlive = false;
  wait(world, 1000);
  world.nodes.exit(pod, process, { is: "overused", reason: "ran out of memory" });
  job.ledger.failedAttempts.map = failed;
  runToEnd(world, HOUR_MS);
  expect(statusOf(world, "job")).toMatchObject({ phase: "Succeeded", map: { failed } });
});

it.each([38_643, 45_748, 80_662, 86_301])("finds room for the last pod of seed %i", (seed) => {
  expect(() => simulate(seed)).not.toThrow();
});

it("goes back to a node that it avoids, after two minutes in which no other has room", () => {
  const world = calmWorld({ nodes: 4, podsPerNode: 1 });
  const failed = new Set();
  let bad: string | undefined;
  const fails = ({ index }, node) => {
    bad ??= node;
    return node === bad && failed.size < 3 && Boolean(failed.add(index));
  };
  const workload = workloadOf({ ...SMALL, maps: 40, podsPerRole: 3 }, "job");
  world.submit({ ...workload, fails });
  world.clock.runUntil(() => failed.size === 3, HOUR_MS);
  wait(world, 5000);
  for (const node of world.nodes.all) node.isReady = node.name === bad;
  for (const { pod } of world.workers.values()) world.nodes.delete(pod.uid, true);

  wait(world, 110_000);
  expect(statusOf(world, "job").message).toContain("waits for room on a node");
  runToEnd(world, HOUR_MS);
  expect(statusOf(world, "job").phase).toBe("Succeeded");
});

describe("jobs that share a cluster", () => {
  it("start by priority and then by age, and say why they wait", () => {
    const world = calmWorld({ caps: { overall: 1, perNamespace: 0 } });
    for (const [name, priority] of Object.entries({ first: 0, old: 0, young: 0, urgent: 5 })) {
      world.submit({ ...workloadOf(SMALL, name), priority });
      wait(world, 1000);
    }
    expect(statusOf(world, "urgent")).toMatchObject({
      phase: "Queued",
      message: "The job waits for its turn: the cluster is at its limit of 1 running at once.",
    });
    runToEnd(world, HOUR_MS);
    const byStart = [...world.api.jobs.values()].sort((a, b) =>
      a.status.startTime.localeCompare(b.status.startTime),
    );
    expect(byStart.map(({ name }) => name)).toEqual(["first", "urgent", "old", "young"]);
  });

  it("are capped in each namespace by itself", () => {
    const world = calmWorld({ caps: { overall: 0, perNamespace: 1 } });
    for (const [name, namespace] of Object.entries({ a: "blue", b: "blue", c: "green" })) {
      world.submit({ ...workloadOf(SMALL, name), namespace });
    }
    wait(world, 2000);
    expect(["a", "b", "c"].map((name) => isActive(statusOf(world, name).phase))).toEqual([true, false, true]);
  });

  it.each([
    ["quota", { podQuota: 12 }],
    ["nodes", { podsPerNode: 4 }],
  ])("let a small one through while a large one fills the %s", (_, room) => {
    const world = calmWorld(room);
    world.submit(workloadOf(LARGE, "large"));
    wait(world, 60_000);
    world.submit(workloadOf(SMALL, "small"));
    wait(world, 5000);
    expect(statusOf(world, "small").waiting?.for).toMatch(/Quota|Capacity/);
    wait(world, 85_000);
    expect([statusOf(world, "small").phase, statusOf(world, "large").phase]).toEqual([
      "Succeeded",
      "Running",
    ]);
    runToEnd(world, HOUR_MS);
  });

  it("do not deadlock where AppMasters could fill the quota", () => {
    const world = calmWorld({ podQuota: 3 });
    for (let i = 0; i < 8; i++) world.submit(workloadOf(SMALL, `job${i}`));
    runToEnd(world, HOUR_MS);
    expect([...world.api.jobs.values()].map(({ status }) => status.phase)).toEqual(
      Array(8).fill("Succeeded"),
    );
  });
});
