import { mapAtOnce } from "../platform/concurrency.ts";
import { OWNER_FILE, type Owner } from "../platform/owner.ts";
import { stagingGone } from "../storage/errors.ts";
import type { Output } from "./output/layout.ts";
import { probeExclusiveCreate } from "./output/probe.ts";
import type { Plan } from "./planner/plan.ts";
import { createPlan, readPlan, readPlanHead } from "./stored-plan.ts";

/** The job's one plan: the stored one, or else a new one, of which the first to be stored wins. */
export async function openStaging(
  output: Output,
  jobUid: string,
  epoch: number,
  makePlan: () => Promise<Plan>,
): Promise<Plan> {
  const { storage } = output;
  const stored = await readPlan(output, jobUid);
  const plan = stored ?? (await makePlan());
  await storage.makeFolder(output.staging(jobUid, epoch));
  if (!stored) plan.warnings.push(...(await probeExclusiveCreate(output, output.staging(jobUid, epoch))));
  if (stored || (await createPlan(output, jobUid, plan))) return plan;
  const winner = await readPlan(output, jobUid);
  if (!winner) throw stagingGone(output.path);
  return winner;
}

export async function noteOwner(output: Output, jobUid: string, owner: Owner | undefined): Promise<void> {
  if (owner) await output.storage.write(output.staging(jobUid, OWNER_FILE), JSON.stringify(owner));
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
  const plan = await readPlanHead(output, jobUid);
  await discardStaging(output, jobUid, plan?.madeOutput ?? false);
}
