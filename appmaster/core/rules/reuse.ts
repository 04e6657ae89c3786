/**
 * Finding a stage's results in the checkpoint. A result that is found stands at once, with its counters, and its bytes
 * stay where they are until some task needs them. So a step whose whole result is stored needs nothing before it.
 */
import { present } from "../../../platform/assert.ts";
import { possibleNames } from "../../../platform/protocol/result-names.ts";
import type { StoredResult } from "../../../platform/protocol/stored-result.ts";
import type { Candidate, Event, JournalEntry } from "../events.ts";
import type { Job } from "../state/job.ts";
import { describeTask, type Stage, type Task } from "../state/model.ts";
import { setStoredAs } from "./outputs.ts";
import { acceptResult, isOfCurrentInputs } from "./results.ts";
import { hasAllResults, inputDigestOf, keyOf, stagePrefixOf } from "./task-keys.ts";

/** In place of an attempt's id. */
const FROM_CHECKPOINT = "checkpoint";

type Reused = Extract<JournalEntry, { type: "reused" }>;

/** A stage's keys are known once all that it reads has results. So reducers do not start beside their maps. */
export function lookUpIfDue(job: Job): void {
  const { head, follower } = job.graph;
  for (const stage of [head, follower])
    if (stage?.lookup === "due" && [...stage.sources].every(hasAllResults)) lookUp(job, stage);
}

export function hearFound(job: Job, { stage: id, records }: Extract<Event, { type: "found" }>): void {
  const stage = job.graph.stage(id);
  for (const { index, name, record } of records) {
    const task = present(stage.tasks[index], `task ${index} of ${id}`);
    // While the record was read, the task may have finished, or its input may have changed.
    if (task.result || !namesOf(job, task).includes(name)) continue;
    if (record) take(job, task, record);
    else noteDamage(job, task);
  }
}

export function endLookup(job: Job, stage: Stage): void {
  stage.lookup = "done";
  job.graph.isStale = true;
}

export function replayReuse(job: Job, entry: Reused): void {
  const task = job.graph.taskOf(entry);
  if (task && !task.result && isOfCurrentInputs(task, entry.result)) acceptStored(job, task, entry);
}

/** It costs the task a run, and none of its attempts. */
export function forgetStored(job: Job, task: Task): void {
  // A result of this job's own may simply not have got there before its pod was lost.
  if (!task.result || task.result.attemptId === FROM_CHECKPOINT) noteDamage(job, task);
  job.reuse.setSpared(task, false);
  setStoredAs(task, undefined);
  job.graph.isStale = true;
}

function lookUp(job: Job, stage: Stage): void {
  const { names } = present(job.setup.checkpoint, "the checkpoint");
  const open = job.reuse.mayHave(stagePrefixOf(stage)) ? stage.tasks.filter(({ result }) => !result) : [];
  const candidates = open.flatMap((task): Candidate[] => {
    const name = namesOf(job, task).find((each) => names.has(each));
    return name === undefined ? [] : [{ index: task.index, name }];
  });
  if (candidates.length === 0) {
    endLookup(job, stage);
    return;
  }
  stage.lookup = "pending";
  job.effects.push({ type: "lookUp", stage: stage.id, candidates });
}

function namesOf(job: Job, task: Task): string[] {
  const key = keyOf(job, task);
  return key ? possibleNames(key) : [];
}

function take(job: Job, task: Task, record: StoredResult): void {
  const { name, output, files, badRecordsPath } = record;
  const { stage, index } = task;
  // Files for the output have to be staged, so their task has its result only when an attempt has restored them.
  if (files) {
    setStoredAs(task, name);
    noteSpared(job, task, badRecordsPath);
    return;
  }
  const result = {
    ...record.result,
    inputDigest: inputDigestOf(task),
    parts: [],
    content: output?.sha256,
    storedAs: name,
  };
  const entry: Reused = {
    type: "reused",
    group: stage.group.id,
    stage: stage.id,
    index,
    result,
    badRecordsPath,
  };
  job.journal(entry);
  acceptStored(job, task, entry);
}

function acceptStored(job: Job, task: Task, { result, badRecordsPath }: Reused): void {
  acceptResult(job, task, { id: FROM_CHECKPOINT, isRestore: true }, result);
  noteSpared(job, task, badRecordsPath);
}

function noteSpared({ reuse, tally, setup }: Job, task: Task, badRecordsPath: string | undefined): void {
  reuse.setSpared(task, true);
  if (badRecordsPath === undefined) return;
  if (badRecordsPath === setup.paths.badRecords) tally.hasSavedBadRecords = true;
  else
    tally.warnings.add(
      `Reused tasks had skipped bad records. The job that ran them saved those in ${badRecordsPath}.`,
    );
}

function noteDamage(job: Job, task: Task): void {
  job.note(`${describeTask(task)} runs: its stored result is missing or damaged`, task);
  job.reuse.noteDamage(task);
  job.tally.warnings.add("Some results in the checkpoint were missing or damaged, so their tasks ran again.");
}
