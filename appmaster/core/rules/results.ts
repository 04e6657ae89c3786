/** Which attempt's result stands for each task, and what follows when one changes. */

import { TASK_GROUP } from "../../../api/counters.ts";
import { LIMITS } from "../../../api/limits.ts";
import { describeStep } from "../../../api/status.ts";
import { NO_COUNTERS } from "../../../platform/counter-packer.ts";
import { ABANDONED_DIGEST, toggleInDigest } from "../../../platform/digest.ts";
import type { AttemptRef, TaskResult } from "../../../platform/protocol/task.ts";
import type { Job } from "../state/job.ts";
import { type Attempt, describeTask, type Pod, type Result, type Stage, type Task } from "../state/model.ts";
import { isPlanning, kill } from "./attempts.ts";
import { setWanted } from "./demand.ts";
import { holdOutput, isAbandoned, loseCopy, loseOutput, setStoredAs, updateAvailability } from "./outputs.ts";
import { inputDigestOf, knowsItsInputs } from "./task-keys.ts";

const ABANDONED: Result = {
  attemptId: undefined,
  digest: ABANDONED_DIGEST,
  sizeBytes: 0,
  parts: [],
  counters: NO_COUNTERS,
  badRecords: 0,
  answer: undefined,
};

/** A result that was made from other outputs than the current ones would lose or double their records. */
export function isOfCurrentInputs(task: Task, { inputDigest }: TaskResult): boolean {
  return knowsItsInputs(task) && inputDigest === inputDigestOf(task);
}

/** Takes a result that is of the current inputs. Without a holder, its output is gone or not yet found. */
export function acceptResult(
  job: Job,
  task: Task,
  ref: Pick<AttemptRef, "id" | "isRestore">,
  given: TaskResult,
  holder?: Pod,
): void {
  const { stage } = task;
  const { digest, sizeBytes = 0, parts, answer, content, storedAs } = given;
  const rows = isPlanning(stage) ? [] : given.counters;
  const counters = job.tally.counters.packer.pack(rows);
  const badRecords = rows.find(([group, name]) => group === TASK_GROUP && name === "BAD_RECORDS")?.[2] ?? 0;
  if (badRecords > 0 && !ref.isRestore) job.tally.hasSavedBadRecords = true;
  const result = { attemptId: ref.id, digest, sizeBytes, parts, counters, badRecords, answer, content };
  replaceResult(job, task, result);
  setStoredAs(task, storedAs);
  if (storedAs !== undefined) job.reuse.results.add(storedAs);
  if (holder) holdOutput(job, task, holder);
  finish(job, task);
  observe(job, stage, given);
  checkTotals(job, stage, result, given);
}

/** Gives up a task under `maxFailedTasks`. Its readers take it to be empty. */
export function abandon(job: Job, task: Task): void {
  const { stage } = task;
  replaceResult(job, task, ABANDONED);
  stage.count.abandoned++;
  if (!isPlanning(stage)) job.tally.abandonedMaps++;
  if (stage.spec.output === "shuffle") stage.catalog.add({ state: "abandoned", map: task.index });
  finish(job, task);
}

function finish(job: Job, task: Task): void {
  const { stage } = task;
  setWanted(job, task, false, "its task is done");
  job.graph.isStale ||= stage.count.wanted === 0 || !task.isAvailable;
  if (stage.count.wanted > 0 || stage.spec.output !== "shuffle") return;
  // The last map is on the critical path, so reducers hear of it at once.
  for (const attempt of stage.wideReaders.flatMap(({ running }) => [...running])) {
    if (!attempt.isShuffling) continue;
    attempt.baseline = { atMs: job.nowMs, fraction: attempt.fraction };
    job.pods.touched.add(attempt.pod);
  }
}

function replaceResult(job: Job, task: Task, result: Result): void {
  const old = task.result;
  const hasChanged = old !== undefined && (old.digest !== result.digest || old.content !== result.content);
  loseOutput(job, task);
  if (hasChanged) {
    loseCopy(job, task);
    voidReadersOf(job, task);
  }
  setResult(job, task, result);
}

function setResult({ tally }: Job, task: Task, result: Result | undefined): void {
  const { stage } = task;
  const account = (counted: Result, sign: 1 | -1): void => {
    tally.counters.add(counted.counters, sign);
    stage.count.withResult += sign;
    stage.badRecords += sign * counted.badRecords;
    stage.digest = toggleInDigest(stage.digest, task.index, counted.digest);
  };
  if (task.result) account(task.result, -1);
  if (result) account(result, 1);
  if (task.result && task.result.content !== result?.content)
    for (const reader of stage.wideReaders) reader.sharedKey = undefined;
  task.result = result;
  updateAvailability(task);
}

/** Whatever read a task's old output runs again, and so does whatever read that. */
function voidReadersOf(job: Job, changed: Task): void {
  const cause = `${describeTask(changed)} ran again and gave another output`;
  const voided = [changed];
  const wholeStages = new Set<Stage>();
  const voidReader = (reader: Task, source: Task): void => {
    for (const attempt of reader.attempts) if (!awaitsNewOutput(attempt, source)) kill(job, attempt, cause);
    // What is stored of it was made from the old output.
    job.reuse.setSpared(reader, false);
    setStoredAs(reader, undefined);
    if (!reader.result || isAbandoned(reader) || isPlanning(reader.stage)) return;
    job.note(`${describeTask(reader)} runs again: ${cause}`, reader);
    loseOutput(job, reader);
    loseCopy(job, reader);
    setResult(job, reader, undefined);
    voided.push(reader);
  };
  // The loop goes on to what it adds.
  for (const source of voided) {
    const wide = source.stage.wideReaders.filter((stage) => !wholeStages.has(stage));
    for (const stage of wide) wholeStages.add(stage);
    for (const reader of [...wide.flatMap(({ tasks }) => tasks), ...(source.readers ?? [])])
      voidReader(reader, source);
  }
}

/** A reducer that began after a map's output was gone cannot have read it. */
function awaitsNewOutput({ ref, task, startedAtMs }: Attempt, source: Task): boolean {
  return !ref.isRestore && task.stage.shuffles === source.stage && startedAtMs > source.lostAtMs;
}

function observe({ tally }: Job, { spec }: Stage, { observations }: TaskResult): void {
  const { step } = spec.place;
  const seen = tally.observations.get(step) ?? new Set();
  for (const observation of observations) seen.add(observation);
  tally.observations.set(step, seen);
}

/** Limits that no attempt passes alone. */
function checkTotals(job: Job, stage: Stage, result: Result, { badRecord }: TaskResult): void {
  const { counters } = job.tally;
  if (counters.userCounters > LIMITS.userCounters) {
    const message = `The job has more than ${LIMITS.userCounters} counters. To count by key, emit the key.`;
    job.fail({ reason: "LimitExceeded", message });
  }
  const overflowed = counters.overflowedAmong(result.counters);
  if (overflowed !== undefined)
    job.fail({
      reason: "LimitExceeded",
      message: `The counter "${overflowed}" has overflowed. Count smaller amounts.`,
    });
  const { maxBadRecords } = stage.group.spec.config;
  if (stage.badRecords <= maxBadRecords) return;
  const { step, round } = stage.spec.place;
  const where = step === undefined ? "" : ` in the step ${describeStep({ name: step, round })}`;
  const saved = job.tally.hasSavedBadRecords ? `, and are saved in ${job.setup.paths.badRecords}` : "";
  const message = `More than map.maxBadRecords (${maxBadRecords}) records are bad${where}${saved}. The last: ${badRecord}`;
  job.fail({ reason: "TaskFailed", message });
}
