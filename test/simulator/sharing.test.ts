import { describe, expect, it } from "vitest";
import { isActive } from "../../api/status.ts";
import { calmWorld, workloadOf } from "./large-jobs.ts";
import { HOUR_MS, SMALL, statusOf, transcribe, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";
import { Autoscaler } from "./world/autoscaler.ts";

const LARGE = { maps: 400, mapMs: 30_000, reducers: 1, reduceMs: 2000, podsPerRole: 20 };

describe("jobs that share a cluster", () => {
  it("start by priority and then by age, and say why they wait", async () => {
    const world = calmWorld({ caps: { overall: 1, perNamespace: 0 } });
    for (const [name, priority] of Object.entries({ first: 0, old: 0, young: 0, urgent: 5 })) {
      world.submit({ ...workloadOf(SMALL, name), priority });
      await wait(world, 1000);
    }
    expect(statusOf(world, "urgent")).toMatchObject({
      phase: "Queued",
      message: "The job waits for its turn: the cluster is at its limit of 1 running at once.",
    });
    await runToEnd(world, HOUR_MS);
    const byStart = [...world.api.jobs.values()].sort((a, b) =>
      a.status.startTime.localeCompare(b.status.startTime),
    );
    expect(byStart.map(({ name }) => name)).toEqual(["first", "urgent", "old", "young"]);
  });

  it("are capped in each namespace by itself", async () => {
    const world = calmWorld({ caps: { overall: 0, perNamespace: 1 } });
    for (const [name, namespace] of Object.entries({ a: "blue", b: "blue", c: "green" })) {
      world.submit({ ...workloadOf(SMALL, name), namespace });
    }
    await wait(world, 2000);
    expect(["a", "b", "c"].map((name) => isActive(statusOf(world, name).phase))).toEqual([true, false, true]);
  });

  it.each([
    ["quota", { podQuota: 12 }],
    ["nodes", { podsPerNode: 4 }],
  ])("let a small one through while a large one fills the %s", async (_, room) => {
    const world = calmWorld(room);
    world.submit(workloadOf(LARGE, "large"));
    await wait(world, 60_000);
    world.submit(workloadOf(SMALL, "small"));
    await wait(world, 5000);
    expect(statusOf(world, "small").waiting?.for).toMatch(/Quota|Capacity/);
    await wait(world, 85_000);
    expect([statusOf(world, "small").phase, statusOf(world, "large").phase]).toEqual([
      "Succeeded",
      "Running",
    ]);
    await runToEnd(world, HOUR_MS);
  });

  it.each([
    ["is larger than any node", { workerSize: 512 }],
    ["needs a node pool that others fill", { nodePool: "gpu" }],
  ])("lose no worker to one that %s", async (_, shape) => {
    const world = calmWorld({ podsPerNode: 4 });
    world.nodes.add("gpu");
    const hog = { ...SMALL, maps: 3, mapMs: HOUR_MS, podsPerRole: 3 };
    world.submit({ ...workloadOf(hog, "urgent"), nodePool: "gpu", priority: 1 });
    world.submit(workloadOf(LARGE, "large"));
    await wait(world, 60_000);
    const lines = transcribe(world, /another job needs the room/);
    world.submit({ ...workloadOf(SMALL, "odd"), namespace: "red", ...shape });
    await wait(world, 150_000);
    expect([statusOf(world, "odd").waiting?.for, lines]).toEqual(["Capacity", []]);
  });

  it("give up workers on one node for one whose pods are large", async () => {
    const world = calmWorld({ nodes: 5, podsPerNode: 4 });
    world.submit(workloadOf(LARGE, "large"));
    await wait(world, 60_000);
    world.submit({ ...workloadOf(SMALL, "wide"), workerSize: 4 });
    await wait(world, 90_000);
    expect([statusOf(world, "wide").phase, statusOf(world, "large").phase]).toEqual(["Succeeded", "Running"]);
  });

  it("do not deadlock where AppMasters could fill the quota", async () => {
    const world = calmWorld({ podQuota: 3 });
    for (let i = 0; i < 8; i++) world.submit(workloadOf(SMALL, `job${i}`));
    await runToEnd(world, HOUR_MS);
    expect([...world.api.jobs.values()].map(({ status }) => status.phase)).toEqual(
      Array(8).fill("Succeeded"),
    );
  });
});

describe("jobs beside an autoscaler whose nodes take eight minutes", () => {
  const BOOT_MS = 480_000;

  it("keep their pending pods, and take nobody's workers", async () => {
    const world = calmWorld({ nodes: 2, podsPerNode: 6 });
    world.submit(workloadOf({ ...LARGE, maps: 11, mapMs: 2 * BOOT_MS, podsPerRole: 11 }, "large"));
    await wait(world, 60_000);
    world.autoscaler = new Autoscaler(world, "", BOOT_MS);
    for (const name of ["first", "second"]) world.submit(workloadOf(SMALL, name));
    await wait(world, 1000);
    const pods = [...world.api.pods.keys()];
    await until(world, () => world.nodes.all.length === 3);
    expect([...world.api.pods.keys()]).toEqual(pods);
    await runToEnd(world, HOUR_MS);
  });

  it("wait for an empty pool, also if they come late, and fail soon for a pool that does not exist", async () => {
    const world = calmWorld();
    world.autoscaler = new Autoscaler(world, "gpu", BOOT_MS);
    for (const [name, nodePool] of Object.entries({ early: "gpu", typo: "gup", late: "gpu" })) {
      world.submit({ ...workloadOf(SMALL, name), nodePool });
      await wait(world, 30_000);
    }
    await wait(world, 310_000);
    const coming = expect.stringContaining("waits for a node that the autoscaler is adding");
    expect(["early", "late", "typo"].map((name) => statusOf(world, name).message)).toEqual([
      coming,
      coming,
      expect.stringContaining("gave up after waiting for 300 s"),
    ]);
    await until(world, () => ["early", "late"].every((name) => statusOf(world, name).phase === "Succeeded"));
  });
});
