/** The job as the operator hears of it. Nothing in it is per task. */
import { type CounterRow, JOB_GROUP, type JobCounter } from "../../api/counters.ts";
import { clip } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { RoleProgress } from "../../api/status.ts";
import type { JobState, Progress } from "../../platform/protocol/control.ts";
import type { Job, Stage } from "./job.ts";

const REPORTED_STAGE: Record<Stage, JobState["stage"]> = {
  running: "running",
  sealing: "running",
  ready: "ready",
  committing: "ready",
  failing: "running",
};

export function summarize(job: Job): JobState {
  const stage = REPORTED_STAGE[job.stage];
  // Once the journal holds every result, no worker is needed again.
  const workers = stage === "running" ? [...job.workers.values()] : [];
  return {
    stage,
    pods: job.view && workers.map(({ slot, role, preferredHost }) => ({ slot, role, preferredHost })),
    avoidNodes: job.nodes.avoided,
    starvedOf: starvedOf(job),
    progress: progressOf(job),
  };
}

export function starvedOf(job: Job): Role | undefined {
  const { map, reduce } = job.tasks;
  if (job.stage !== "running" || job.awaited.size > 0 || map.running.size > 0) return undefined;
  if (job.waiting("map") > 0) return reduce.running.size > job.shuffling.size ? undefined : "map";
  return reduce.running.size === 0 && job.waiting("reduce") > 0 ? "reduce" : undefined;
}

export function progressOf(job: Job): Progress {
  return {
    map: roleProgress(job, "map"),
    reduce: roleProgress(job, "reduce"),
    counters: [...jobCounters(job), ...job.counters.rows],
    warnings: warningsOf(job),
    lastFailure: job.lastFailure,
    durations: [...job.tasks.map.durations.rows("map"), ...job.tasks.reduce.durations.rows("reduce")],
  };
}

function roleProgress(job: Job, role: Role): RoleProgress {
  const set = job.tasks[role];
  const { total, totalBytes, attemptCounts } = set;
  // A map whose output is lost but no longer needed has done its work.
  const isComplete = role === "map" ? !job.needsMaps || set.isComplete : set.isComplete;
  let bytes = set.doneBytes;
  for (const { task, fraction } of set.running) bytes += (fraction * task.sizeBytes) / task.attempts.length;
  return {
    total,
    running: job.stage === "running" ? set.running.size : 0,
    succeeded: (isComplete ? total : set.done) - (role === "map" ? job.abandonedMaps : 0),
    failed: attemptCounts.failed,
    percent: isComplete ? 100 : Math.min(Math.floor((100 * bytes) / totalBytes), 99),
  };
}

function jobCounters(job: Job): CounterRow[] {
  const [map, reduce] = [job.tasks.map.attemptCounts, job.tasks.reduce.attemptCounts];
  const values: Record<JobCounter, number | undefined> = {
    TOTAL_LAUNCHED_MAPS: map.launched,
    TOTAL_LAUNCHED_REDUCES: reduce.launched,
    DATA_LOCAL_MAPS: job.locality.isKnown ? job.locality.localLaunches : undefined,
    NUM_FAILED_MAPS: map.failed,
    NUM_FAILED_REDUCES: reduce.failed,
    NUM_KILLED_MAPS: map.killed,
    NUM_KILLED_REDUCES: reduce.killed,
    NUM_ABANDONED_MAPS: job.abandonedMaps,
    MILLIS_MAPS: map.millis,
    MILLIS_REDUCES: reduce.millis,
  };
  return Object.entries(values).flatMap(([name, value]): CounterRow[] =>
    value === undefined ? [] : [[JOB_GROUP, name, value]],
  );
}

function warningsOf(job: Job): string[] {
  const warnings = [...job.setup.warnings];
  if (job.observations.has("stringKeys") && job.observations.has("numberKeys")) {
    warnings.push(
      'The maps emitted both string and number keys. 42 and "42" are different keys, and never meet.',
    );
  }
  if (job.abandonedMaps > 0) {
    warnings.push("Some input is left out of the result: map tasks were given up under map.maxFailedTasks.");
  }
  // Without the numbers, since each new text of a warning is an Event.
  if (job.counters.of("BAD_RECORDS") > 0) {
    warnings.push(
      `Bad records were skipped. They are saved with their causes in ${job.setup.badRecords?.path}.`,
    );
  }
  if (job.counters.of("NON_UTF8_LINES") > 0) {
    warnings.push(
      "Some lines are not UTF-8, and their stray bytes became \ufffd. Set the input's encoding, such as windows-1252.",
    );
  }
  return warnings.map((warning) => clip(warning));
}
