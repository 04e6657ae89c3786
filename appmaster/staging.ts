import * as z from "zod";
import { mapAtOnce } from "../platform/concurrency.ts";
import { stagingGone } from "../storage/errors.ts";
import { planV1Schema } from "./migrations.ts";
import type { Output } from "./output/layout.ts";
import { readStored } from "./output/stored.ts";
import { type Plan, planSchema } from "./planner/plan.ts";

const PLAN = "plan.json";
const anyPlanSchema = z.union([planSchema, planV1Schema]);

/** The job's one plan: the stored one, or else a new one, of which the first to be stored wins. */
export async function openStaging(
  output: Output,
  jobUid: string,
  epoch: number,
  makePlan: () => Promise<Plan>,
): Promise<Plan> {
  const { storage } = output;
  const path = output.staging(jobUid, PLAN);
  const stored = await readStored(storage, path, anyPlanSchema);
  const plan = stored ?? (await makePlan());
  await storage.makeFolder(output.staging(jobUid, epoch));
  if (stored || (await storage.create(path, JSON.stringify(plan)))) return plan;
  const winner = await readStored(storage, path, anyPlanSchema);
  if (!winner) throw stagingGone(output.path);
  return winner;
}

/** Where workers copy the steps' results. The name of each file starts with the id of the attempt that made it. */
export function copiesFolder(output: Output, jobUid: string): string {
  return output.staging(jobUid, "copies");
}

export async function removeCopies(output: Output, jobUid: string, stage: string): Promise<void> {
  const all = await output.storage.list(copiesFolder(output, jobUid));
  const ofStage = all.filter(({ name }) => name.startsWith(`${stage}-`));
  await mapAtOnce(ofStage, ({ path }) => output.storage.remove(path));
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
  const plan = await readStored(output.storage, output.staging(jobUid, PLAN), anyPlanSchema);
  await discardStaging(output, jobUid, plan?.madeOutput ?? false);
}
