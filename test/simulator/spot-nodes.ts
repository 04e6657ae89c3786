/** A job on nodes that vanish without notice. */
import { isFinished } from "../../api/status.ts";
import { calmWorld, type Shape, workloadOf } from "./large-jobs.ts";
import { HOUR_MS, statusOf } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";
import type { World } from "./world/world.ts";

const MEAN_LIFE_MS = 600_000;
const DRAW_MS = 1000;
/** By then its pod has been evicted, and the node stands for a new one. */
const AWAY_MS = 120_000;

/** Fifty minutes of maps, and ten of reducers. */
export const AN_HOUR: Shape = { maps: 2000, mapMs: 30_000, reducers: 200, reduceMs: 60_000, podsPerRole: 20 };

export interface SpotRun {
  jobMs: number;
  lostNodes: number;
  /** Why the job has not succeeded, if it has not. */
  failure: string | undefined;
}

/** Each pod, the AppMaster too, has a node of its own. Without a seed, no node is lost. */
export async function runOnSpotNodes(shape: Shape, seed?: number): Promise<SpotRun> {
  const world = calmWorld({ nodes: 5 * shape.podsPerRole, podsPerNode: 1 }, seed);
  const { ledger } = world.submit(workloadOf(shape, "job"));
  const isOver = (): boolean => isFinished(statusOf(world).phase);
  let lostNodes = 0;
  const draw = (): void => {
    if (isOver()) return;
    lostNodes += loseSomeNodes(world);
    world.clock.after(DRAW_MS, draw);
  };
  if (seed !== undefined) draw();
  await world.runUntil(isOver, 8 * HOUR_MS);
  const { phase, message } = statusOf(world);
  const jobMs = ledger.finishedAtMs ?? world.clock.nowMs;
  if (phase !== "Succeeded") return { jobMs, lostNodes, failure: message };
  await runToEnd(world, jobMs + HOUR_MS);
  return { jobMs, lostNodes, failure: undefined };
}

function loseSomeNodes({ nodes, random, clock }: World): number {
  const busy = nodes.all.filter(({ state, pods }) => state === "up" && pods.size > 0);
  const lost = busy.filter(() => random.chance(DRAW_MS / MEAN_LIFE_MS));
  for (const node of lost) {
    nodes.fail(node, "off");
    clock.after(AWAY_MS, () => nodes.mend(node));
  }
  return lost.length;
}
