/** Jobs of a plain shape, up to sizes that no test cluster can hold. */
import type { Role } from "../../api/names.ts";
import { PACE } from "../../appmaster/main.ts";
import type { Ledger } from "./checks/ledger.ts";
import { BulkShuffle } from "./model/bulk-shuffle.ts";
import { MODULE, OUTPUT, type Workload } from "./model/workload.ts";
import type { Worker } from "./programs/worker.ts";
import { NO_CAPS, type Scenario } from "./scenario.ts";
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
  /** Set for a job with a checkpoint: how long a result takes on its way there, or back. */
  transferMs?: number;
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
  { maps, mapMs, reducers, reduceMs, podsPerRole, isBulk, transferMs }: Shape,
  name = "large",
): Workload {
  return {
    name,
    namespace: "blue",
    priority: 0,
    spec: {
      input: [{ path: "/in" }],
      output: { path: OUTPUT },
      module: { path: MODULE },
      checkpoint: transferMs === undefined ? undefined : {},
      map: { maxPods: podsPerRole, splitSize: 1 },
      reduce: { maxPods: podsPerRole, tasks: reducers },
    },
    files: { "/in/file": maps },
    durationMs: ({ role }) => (role === "map" ? mapMs : reduceMs),
    transferMs,
    fails: () => false,
    isDeterministic: true,
    bulkShuffle: isBulk ? new BulkShuffle(maps) : undefined,
  };
}

/** A world without faults of its own, in which the AppMaster keeps its real pace. */
export function calmWorld(changes: Partial<Scenario> = {}, seed = 1): World {
  const room = { nodes: 3, podsPerNode: 20, caps: NO_CAPS };
  return new World(
    {
      ...room,
      storageMs: 4,
      pace: { ...PACE, retryMs: 1000 },
      holdMs: 2000,
      keepsWorkers: false,
      workloads: [],
      faults: [],
      ...changes,
    },
    seed,
  );
}

export type Mishap = (world: World, ledger: Ledger, shape: Shape) => Promise<void>;

/** Runs one job to its end, and returns the world with the job's time. */
export async function runLarge(
  shape: Shape,
  mishap?: Mishap,
): Promise<{ world: World; ledger: Ledger; jobMs: number }> {
  const nodes = Math.ceil((2.5 * shape.podsPerRole) / PODS_PER_NODE);
  const world = calmWorld({ nodes, podsPerNode: PODS_PER_NODE, keepsWorkers: !mishap });
  const { ledger } = world.submit(workloadOf(shape));
  await mishap?.(world, ledger, shape);
  await runToEnd(world, DAY_MS);
  return { world, ledger, jobMs: ledger.finishedAtMs ?? Number.NaN };
}

export const killATenth: Mishap = async (world, ledger, { maps }) => {
  await world.runUntil(() => ledger.succeededAttempts >= maps / 2, DAY_MS);
  const workers = [...workersOf(world, "map"), ...workersOf(world, "reduce")];
  for (const { pod, process } of workers.filter((_, i) => i % 10 === 0))
    world.nodes.exit(pod, process, { is: "dead", reason: "was killed" });
};

export const slowOne =
  (role: Role): Mishap =>
  async (world) => {
    while (workersOf(world, role).length === 0) {
      const before = world.workers.size;
      await world.runUntil(() => world.workers.size > before, DAY_MS);
    }
    for (const worker of workersOf(world, role).slice(0, 1)) worker.slowness = 10;
  };

export function workersOf(world: World, role?: Role): Worker[] {
  const alive = [...world.workers.values()].filter(({ process }) => process.isAlive);
  return alive.filter(({ pod }) => pod.role === (role ?? pod.role));
}
