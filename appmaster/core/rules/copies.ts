/** Copies of steps' results in the staging. They bound how far back a lost pod sends the job. */
import { present } from "../../../platform/assert.ts";
import { COPIES_AT_ONCE, type CopyOrder } from "../../../platform/protocol/heartbeat.ts";
import type { Job } from "../state/job.ts";
import type { Pod, Stage, Task } from "../state/model.ts";
import { isAbandoned, loseCopy, updateAvailability } from "./outputs.ts";

/** What the current group and later ones read is all that the job needs of its past. */
export function startCopyingIfDue(job: Job): void {
  const { graph, copying } = job;
  const isDue = job.nowMs - copying.startedAtMs >= job.setup.pace.copyEveryMs;
  if (!graph.current || !isDue || copying.stages.length > 0) return;
  const { stages, spec } = graph.current;
  const read = [...stages.flatMap(({ sources }) => [...sources]), ...spec.keeps.map((id) => graph.stage(id))];
  const finished = [...new Set(read)].filter(({ group }) => group.isConcluded);
  if (!finished.some(({ tasks }) => tasks.some(awaitsCopy))) return;
  copying.stages = finished;
  copying.startedAtMs = job.nowMs;
}

/** Once a set of copies is whole, the older ones are of no more use. */
export function finishCopyingIfDone(job: Job): void {
  const { copying } = job;
  const tasks = copying.stages.flatMap((stage) => stage.tasks);
  if (copying.stages.length === 0 || tasks.some(awaitsCopy)) return;
  const newest = Math.max(...copying.stages.map(({ position }) => position));
  const older = [...copying.stored].filter(
    (stage) => stage.position < newest && !copying.stages.includes(stage),
  );
  const isWhole = tasks.every((task) => task.copy !== undefined || isAbandoned(task));
  for (const stage of isWhole ? older : []) {
    forgetCopies(job, stage);
    job.journal({ type: "copiesRemoved", stage: stage.id });
    job.effects.push({ type: "removeCopies", stage: stage.id });
  }
  copying.stages = [];
  job.graph.isStale = true;
}

export function forgetCopies(job: Job, stage: Stage): void {
  job.copying.stored.delete(stage);
  for (const task of stage.tasks) loseCopy(job, task);
}

/** The outputs that a pod should copy: its share of the set in hand or, if it is to go, all that only it has. */
export function uncopiedOn({ copying }: Job, pod: Pod): Task[] {
  const stages = pod.isDraining ? [...pod.outputs.keys()] : copying.stages;
  const tasks: Task[] = [];
  for (const stage of stages.filter(({ spec }) => spec.output === "records")) {
    for (const task of pod.outputs.get(stage) ?? []) {
      if (awaitsCopy(task) && tasks.push(task) === COPIES_AT_ONCE) return tasks;
    }
  }
  return tasks;
}

export function copyOrdersFor(job: Job, pod: Pod): CopyOrder[] {
  return uncopiedOn(job, pod).map((task) => {
    const attempt = present(task.result?.attemptId, "the attempt of a held output");
    return { attempt, stem: copyStem(job, attempt) };
  });
}

export function hearCopied(job: Job, pod: Pod, attempts: readonly string[]): void {
  if (attempts.length === 0) return;
  for (const task of uncopiedOn(job, pod)) {
    const attempt = attempts.find((id) => id === task.result?.attemptId);
    if (attempt === undefined) continue;
    acceptCopy(job, task, attempt);
    pod.copyingSinceMs = job.nowMs;
    job.journal({ type: "copied", stage: task.stage.id, index: task.index, attempt });
  }
}

export function acceptCopy(job: Job, task: Task, attempt: string): void {
  task.copy = attempt;
  job.copying.stored.add(task.stage);
  updateAvailability(task);
}

export function copyStem({ setup }: Job, attempt: string): string {
  return `${setup.paths.copies}/${attempt}`;
}

/** A result that goes into the checkpoint needs no other copy. */
function awaitsCopy({ holder, copy, storedAs }: Task): boolean {
  return holder !== undefined && copy === undefined && storedAs === undefined;
}
