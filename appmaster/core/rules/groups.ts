/** How the graph grows: when a group has all of its results, the planner is told of them and gives the next. */

import { failureOf } from "../../../api/job-error.ts";
import { LIMITS } from "../../../api/limits.ts";
import { present } from "../../../platform/assert.ts";
import { fingerprintOf } from "../../../platform/digest.ts";
import type { GroupSpec, GroupSummary } from "../stage-spec.ts";
import type { Job } from "../state/job.ts";
import type { Group, Result } from "../state/model.ts";
import { workTasksOf } from "../state/stage-graph.ts";
import { reviewDemand } from "./demand.ts";
import { lookUpIfDue } from "./reuse.ts";
import { stagePrefixOf } from "./task-keys.ts";

/** `ctx.count` counts here unless it is told otherwise, and only these counters reach later steps. */
const USER_GROUP = "user";
/** After this long, the next round of a loop tries again for the pods that had to make room. */
const CEILING_MS = 300_000;

export function planFirstGroup(job: Job): void {
  plan(job, () => job.planner.next(), job.setup.config.planId, 0);
}

/** Brings the wanted tasks up to date, and goes on to the next group for as long as none is left. */
export function advance(job: Job): void {
  while (advanceOnce(job));
}

/** Returns whether a group was concluded. */
export function advanceOnce(job: Job): boolean {
  const { graph } = job;
  do {
    if (graph.isStale) reviewDemand(job);
    lookUpIfDue(job);
  } while (graph.isStale);
  if (job.phase !== "running" || graph.head || !graph.current || graph.current.isConcluded) return false;
  const entry = {
    group: graph.current.id,
    summary: summarize(job, graph.current),
    atMs: job.sinceStart(job.nowMs),
  };
  job.journal({ type: "concluded", ...entry });
  conclude(job, graph.current, entry.summary, entry.atMs);
  return true;
}

/**
 * The next group's id covers this summary. So nothing waits for the journal: a successor that has not read of this
 * decision makes its own, and takes over what was done since only if that comes out the same.
 */
export function conclude(job: Job, group: Group, summary: GroupSummary, atMs: number): void {
  group.isConcluded = true;
  job.graph.isStale = true;
  plan(job, () => job.planner.next(summary), [group.id, summary], atMs);
}

export function isComplete({ graph }: Job): boolean {
  return !graph.isStale && !graph.head && graph.current?.isConcluded === true;
}

function plan(job: Job, next: () => IteratorResult<GroupSpec, void>, past: unknown, atMs: number): void {
  let spec: GroupSpec | undefined;
  try {
    spec = next().value ?? undefined;
  } catch (error) {
    job.fail(failureOf(error));
    return;
  }
  job.steps.advance(spec, job.setup.config.plannedAtMs + atMs);
  if (!spec) return;
  const isNewStep = spec.stepsDone !== job.graph.current?.spec.stepsDone;
  if (isNewStep || job.nowMs - job.pods.madeRoomAtMs >= CEILING_MS) job.pods.ceilings.clear();
  if (job.graph.workTasks + workTasksOf(spec) > LIMITS.jobTasks) {
    const message = `The job has more than ${LIMITS.jobTasks} tasks, over all steps and rounds. Raise map.splitSize, or lower reduce.tasks or repeat.maxRounds.`;
    job.fail({ reason: "LimitExceeded", message });
    return;
  }
  // The tasks' sizes count too, so that a release which cuts the input elsewhere never takes these results for its own.
  const sizes = spec.stages.map(({ tasks }) => tasks.map(({ sizeBytes }) => sizeBytes));
  const group = job.graph.append(fingerprintOf([past, sizes, spec.config.cuts]), spec);
  job.tally.history.begin(group);
  if (spec.settingsKeys) for (const stage of group.stages) job.reuse.begin(stage, stagePrefixOf(stage));
}

function summarize({ tally }: Job, { stages }: Group): GroupSummary {
  const resultsOf = (output?: string): Result[] =>
    stages
      .filter(({ spec }) => output === undefined || spec.output === output)
      .flatMap(({ tasks }) => tasks.map(({ result }) => present(result, "the result of a finished task")));
  return {
    counters: tally.counters.sumOver(
      resultsOf().map(({ counters }) => counters),
      USER_GROUP,
    ),
    partBytes: resultsOf("records").map(({ sizeBytes }) => sizeBytes),
    answers: resultsOf("answer").map(({ answer }) => answer ?? null),
  };
}
