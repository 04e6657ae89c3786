import { describe, expect, it } from "vitest";
import { isActive } from "../../api/status.ts";
import { calmWorld, workloadOf } from "./large-jobs.ts";
import { HOUR_MS, SMALL, statusOf, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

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

  it("do not deadlock where AppMasters could fill the quota", async () => {
    const world = calmWorld({ podQuota: 3 });
    for (let i = 0; i < 8; i++) world.submit(workloadOf(SMALL, `job${i}`));
    await runToEnd(world, HOUR_MS);
    expect([...world.api.jobs.values()].map(({ status }) => status.phase)).toEqual(
      Array(8).fill("Succeeded"),
    );
  });
});
