/** Jobs of the size that no test cluster can hold. */
import type { Role } from "../../api/names.ts";
import { Ledger } from "./checks/ledger.ts";
import { BulkShuffle } from "./programs/bulk-shuffle.ts";
import type { Worker } from "./programs/worker.ts";
import { NO_CAPS, PATHS, type Workload } from "./scenario.ts";
import { runToEnd } from "./simulate.ts";
import { World } from "./world/world.ts";

const PODS_PER_NODE = 10;
const DAY_MS = 86_400_000;

export interface Shape {
  maps: number;
  mapMs: number;
  reducers: number;
  reduceMs: number;
  podsPerRole: number;
  isBulk?: boolean;
}

export const GOOGLE_SIZED: Shape = {
  maps: 200_000,
  mapMs: 5000,
  reducers: 5000,
  reduceMs: 60_000,
  podsPerRole: 1000,
  isBulk: true,
};
export const MIDDLE_SIZED: Shape = {
  maps: 4000,
  mapMs: 30_000,
  reducers: 200,
  reduceMs: 60_000,
  podsPerRole: 200,
};

export function workloadOf(
  { maps, mapMs, reducers, reduceMs, podsPerRole, isBulk }: Shape,
  name = "large",
): Workload {
  return {
    name,
    namespace: "blue",
    priority: 0,
    spec: { ...PATHS, map: { maxPods: podsPerRole }, reduce: { maxPods: podsPerRole, tasks: reducers } },
    splitBytes: new Array<number>(maps).fill(1),
    reducers,
    durationMs: ({ role }) => (role === "map" ? mapMs : reduceMs),
    fails: () => false,
    isDeterministic: true,
    isDoomed: false,
    bulkShuffle: isBulk ? new BulkShuffle(maps) : undefined,
  };
}

export type Mishap = (world: World, shape: Shape) => void;

/** Runs one job to its end, and returns the world with the job's time. */
export function runLarge(shape: Shape, mishap?: Mishap): { world: World; ledger: Ledger; jobMs: number } {
  const nodes = Math.ceil((2.5 * shape.podsPerRole) / PODS_PER_NODE);
  const calm = { caps: NO_CAPS, storageMs: 50, keepsWorkers: !mishap, workloads: [], faults: [] };
  const world = new World({ nodes, podsPerNode: PODS_PER_NODE, ...calm }, 1);
  world.submit(workloadOf(shape));
  mishap?.(world, shape);
  runToEnd(world, DAY_MS);
  const ledger = world.jobs.get("job-1")?.ledger ?? new Ledger();
  return { world, ledger, jobMs: ledger.finishedAtMs ?? Number.NaN };
}

export const killATenth: Mishap = (world, { maps }) => {
  world.clock.runUntil(() => (world.jobs.get("job-1")?.ledger.mapFinishedAtMs.size ?? 0) >= maps / 2, DAY_MS);
  for (const { pod, process } of [...workersOf(world, "map"), ...workersOf(world, "reduce")].filter(
    (_, i) => i % 10 === 0,
  )) {
    world.nodes.exit(pod, process, { is: "dead", reason: "was killed" });
  }
};

export const slowOne =
  (role: Role): Mishap =>
  (world) => {
    const known = (): number => world.workers.size;
    while (workersOf(world, role).length === 0) {
      const before = known();
      world.clock.runUntil(() => known() > before, DAY_MS);
    }
    for (const worker of workersOf(world, role).slice(0, 1)) worker.slowness = 10;
  };

function workersOf(world: World, role: Role): Worker[] {
  return [...world.workers.values()].filter(({ pod, process }) => pod.role === role && process.isAlive);
}
