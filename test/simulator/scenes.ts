/** What the scenarios that are written out have in common. */
import type { JobStatus } from "../../api/status.ts";
import { present } from "../../platform/assert.ts";
import type { Shape } from "./large-jobs.ts";
import type { World } from "./world/world.ts";

export const HOUR_MS = 3_600_000;
export const SMALL: Shape = { maps: 2, mapMs: 2000, reducers: 1, reduceMs: 2000, podsPerRole: 2 };

export async function wait(world: World, delayMs: number): Promise<void> {
  let isOver = false;
  world.clock.after(delayMs, () => {
    isOver = true;
  });
  await until(world, () => isOver);
}

export async function until(world: World, isSo: () => boolean): Promise<void> {
  await world.runUntil(isSo, world.clock.nowMs + HOUR_MS);
  if (!isSo()) throw new Error(`${isSo} never held`);
}

export function statusOf({ api }: World, name = "job"): JobStatus {
  const job = [...api.jobs.values()].find((each) => each.name === name);
  return present(job, `the job ${name}`).status;
}

/** From now on, gathers the lines of the trace that match, without their times and their pods' job. */
export function transcribe(world: World, pattern: RegExp): string[] {
  const lines: string[] = [];
  world.trace = (line) => {
    if (pattern.test(line)) lines.push(line.replace(/^\s*[\d.]+ (job-\d+\/)?/, ""));
  };
  return lines;
}

export function crashAppMaster(world: World): void {
  for (const { pod, process } of world.appMasters.values())
    if (process.isAlive) world.nodes.exit(pod, process, { is: "dead", reason: "crashed" });
}
