import { stagingGone } from "../storage/errors.ts";
import type { Output } from "./output/layout.ts";
import { readStored } from "./output/stored.ts";
import { type Plan, planSchema } from "./planning/plan.ts";

const PLAN = "plan.json";

/** The job's one plan: the stored one, or else a new one, of which the first to be stored wins. */
export async function openStaging(
  output: Output,
  jobUid: string,
  epoch: number,
  makePlan: () => Promise<Plan>,
): Promise<Plan> {
  const { storage } = output;
  const path = output.staging(jobUid, PLAN);
  const stored = await readStored(storage, path, planSchema);
  const plan = stored ?? (await makePlan());
  await storage.makeFolder(output.staging(jobUid, epoch));
  if (stored || (await storage.create(path, JSON.stringify(plan)))) return plan;
  const winner = await readStored(storage, path, planSchema);
  if (!winner) throw stagingGone(output.path);
  return winner;
}

/** Leaves the output as the job found it. */
export async function discardStaging(output: Output, jobUid: string, madeOutput: boolean): Promise<void> {
  const { storage } = output;
  await storage.remove(output.staging(jobUid));
  await storage.removeIfEmpty(output.allStaging);
  if (madeOutput) await storage.removeIfEmpty(output.path);
}

/** For a job that ended before any leave to commit, with no AppMaster at hand that knows its plan. */
export async function discardOrphanedStaging(output: Output, jobUid: string): Promise<void> {
  const plan = await readStored(output.storage, output.staging(jobUid, PLAN), planSchema);
  await discardStaging(output, jobUid, plan?.madeOutput ?? false);
}
