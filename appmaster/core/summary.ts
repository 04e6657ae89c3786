/** The job as the operator hears of it. Nothing in it is per task. */

import { type CounterRow, JOB_GROUP, type JobCounter } from "../../api/counters.ts";
import { clip } from "../../api/limits.ts";
import { type CurrentStep, describeStep, type RoleProgress } from "../../api/status.ts";
import { type JobState, MAX_WARNINGS, type Progress } from "../../platform/protocol/control.ts";
import { longestOf } from "../../platform/storage-wait.ts";
import { DATA_WARNINGS } from "./data-warnings.ts";
import { isPlanning } from "./rules/attempts.ts";
import { purposeOf } from "./rules/retries.ts";
import { starvedOf } from "./rules/starvation.ts";
import { awaitsUploads } from "./rules/uploads.ts";
import type { Job, JobPhase } from "./state/job.ts";
import type { Group, Stage } from "./state/model.ts";

const TOLD_AS: Record<JobPhase, JobState["stage"]> = {
  running: "running",
  sealing: "running",
  ready: "ready",
  committing: "ready",
  failing: "running",
};

const NOT_BEGUN: RoleProgress = { total: 0, running: 0, succeeded: 0, failed: 0, percent: 0 };

export function summarize(job: Job): JobState {
  const stage = TOLD_AS[job.phase];
  // Once the journal holds every result, no worker is needed again.
  const pods = stage === "running" ? job.pods.all : [];
  const requests = pods.map(({ name, pool, preferredHost }) => ({
    slot: name,
    role: pool.role,
    preferredHost,
  }));
  const hasBegun = job.setup.stepNames !== undefined || shownGroup(job) !== undefined;
  return {
    stage,
    pods: job.operator.view && requests,
    avoidNodes: job.pods.blocklist.avoided,
    starvedOf: starvedOf(job),
    progress: hasBegun ? progressOf(job) : undefined,
    doing: doingOf(job),
    storageWait: job.phase === "running" ? longestOf(pods.map(({ said }) => said?.storageWait)) : undefined,
  };
}

export function progressOf(job: Job): Progress {
  const { tally, setup } = job;
  const [maps, reducers] = shownGroup(job)?.stages ?? [];
  const noReducers = { ...NOT_BEGUN, percent: maps ? 100 : 0 };
  return {
    map: maps ? stageProgress(job, maps) : NOT_BEGUN,
    reduce: reducers ? stageProgress(job, reducers) : noReducers,
    steps: setup.stepNames && job.steps.statuses,
    step: stepOf(shownGroup(job) ?? job.graph.current),
    counters: [...jobCounters(job), ...tally.counters.rows],
    reuse: setup.checkpoint && job.reuse.rows,
    warnings: warningsOf(job),
    lastFailure: tally.lastFailure,
    durations: [...tally.roles.map.durations.rows("map"), ...tally.roles.reduce.durations.rows("reduce")],
  };
}

/** The maps and reducers of the current step. There are none while they are being planned. */
function shownGroup({ graph }: Job): Group | undefined {
  const latest = graph.stages.findLast(({ spec }) => spec.place.kind !== "output");
  return latest && !isPlanning(latest) ? latest.group : undefined;
}

function stepOf(group: Group | undefined): CurrentStep | undefined {
  const place = group?.spec.stages[0].place;
  return place?.step === undefined ? undefined : { name: place.step, round: place.round };
}

/** What the workers do, where the counts of the current step's tasks would not show it. */
function doingOf(job: Job): string | undefined {
  const { head, current } = job.graph;
  if (!head)
    return awaitsUploads(job) ? "The workers are putting their last results into the checkpoint." : undefined;
  if (head.lookup !== "done") return "The job is looking for its results in the checkpoint.";
  if (head.running.size > 0 && [...head.running].every(({ ref }) => ref.isRestore))
    return "The workers are fetching results from the checkpoint.";
  const step = stepOf(head.group);
  if (head.group !== current && step)
    return `The workers are making lost results of the step ${describeStep(step)} again.`;
  const purpose = purposeOf(head);
  return purpose && `The workers are ${purpose}.`;
}

function stageProgress(job: Job, stage: Stage): RoleProgress {
  const { tasks, count, running, totalBytes } = stage;
  // A task whose output is lost but no longer needed has done its work.
  const isComplete = count.wanted === 0;
  let bytes = stage.doneBytes;
  for (const { task, fraction } of running)
    if (!task.isDone) bytes += (fraction * task.spec.sizeBytes) / task.attempts.length;
  return {
    total: tasks.length,
    running: job.phase === "running" ? running.size : 0,
    succeeded: tasks.length - count.wanted - count.abandoned,
    failed: stage.failedAttempts,
    percent: isComplete ? 100 : Math.min(Math.floor((100 * bytes) / totalBytes), 99),
  };
}

function jobCounters({ tally, setup, reuse }: Job): CounterRow[] {
  const { localLaunches, abandonedMaps } = tally;
  const { map, reduce } = tally.roles;
  const values: Record<JobCounter, number | undefined> = {
    TOTAL_LAUNCHED_MAPS: map.launched,
    TOTAL_LAUNCHED_REDUCES: reduce.launched,
    DATA_LOCAL_MAPS: localLaunches,
    NUM_FAILED_MAPS: map.failed,
    NUM_FAILED_REDUCES: reduce.failed,
    NUM_KILLED_MAPS: map.killed,
    NUM_KILLED_REDUCES: reduce.killed,
    NUM_ABANDONED_MAPS: abandonedMaps,
    NUM_REUSED_MAPS: setup.checkpoint && reuse.reusedOf("map"),
    NUM_REUSED_REDUCES: setup.checkpoint && reuse.reusedOf("reduce"),
    HIDDEN_FILES_SKIPPED: setup.hiddenFiles > 0 ? setup.hiddenFiles : undefined,
    MILLIS_MAPS: map.millis,
    MILLIS_REDUCES: reduce.millis,
  };
  return Object.entries(values).flatMap(([name, value]): CounterRow[] =>
    value === undefined ? [] : [[JOB_GROUP, name, value]],
  );
}

/** Those about lost or changed data come first, since a job of many steps may have more than are told. */
function warningsOf({ tally, setup }: Job): string[] {
  const warnings: string[] = [];
  if (tally.abandonedMaps > 0)
    warnings.push("Some input is left out of the result: map tasks were given up under map.maxFailedTasks.");
  // Without the numbers, since each new text of a warning is an Event.
  if (tally.counters.of("BAD_RECORDS") > 0 && tally.hasSavedBadRecords)
    warnings.push(`Bad records were skipped. They are saved with their causes in ${setup.paths.badRecords}.`);
  for (const [counter, warning] of DATA_WARNINGS) if (tally.counters.of(counter) > 0) warnings.push(warning);
  for (const [step, seen] of tally.observations) {
    if (!seen.has("stringKeys") || !seen.has("numberKeys")) continue;
    const maps = step === undefined ? "The maps" : `The maps of the step ${step}`;
    warnings.push(
      `${maps} emitted both string and number keys. 42 and "42" are different keys, and never meet.`,
    );
  }
  if (tally.uploadProblem !== undefined)
    warnings.push(
      `Some results are not in the checkpoint, so their tasks may run again: ${tally.uploadProblem}`,
    );
  return [...warnings, ...tally.warnings].slice(0, MAX_WARNINGS).map((warning) => clip(warning));
}
