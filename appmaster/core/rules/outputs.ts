/** Where each task's output is: on a pod, in a copy in the staging, in the checkpoint, or nowhere. */
import { present } from "../../../platform/assert.ts";
import type { Job } from "../state/job.ts";
import { leavesOutput, type Pod, type Stage, type Task } from "../state/model.ts";

export function holdOutput(job: Job, task: Task, pod: Pod): void {
  const { stage, index } = task;
  const { attemptId, digest } = present(task.result, "the result of a held output");
  const attempt = present(attemptId, "the attempt of a held output");
  task.holder = pod;
  pod.outputs.set(stage, (pod.outputs.get(stage) ?? new Set<Task>()).add(task));
  job.graph.held.add(stage);
  if (stage.spec.output === "shuffle")
    stage.catalog.add({ state: "ready", map: index, attempt, digest, pod: pod.name, url: pod.url });
  updateAvailability(task);
}

/** Its pod no longer serves the output. Whether it is made again is for the next review to say. */
export function loseOutput(job: Job, task: Task): void {
  if (!task.holder) return;
  if (task.stage.spec.output === "shuffle") task.stage.catalog.add({ state: "lost", map: task.index });
  release(job, task, task.holder);
  job.graph.isStale = true;
}

export function loseCopy(job: Job, task: Task): void {
  task.copy = undefined;
  updateAvailability(task);
  job.graph.isStale = true;
}

export function setStoredAs(task: Task, name: string | undefined): void {
  task.storedAs = name;
  updateAvailability(task);
}

/** Lets the workers remove all that they hold of a stage. Their next orders no longer name it. */
export function dropOutputs(job: Job, stage: Stage): void {
  job.graph.held.delete(stage);
  stage.catalog.clear();
  for (const task of stage.tasks) {
    if (task.holder) release(job, task, task.holder);
    else if (isAbandoned(task)) stage.catalog.add({ state: "abandoned", map: task.index });
  }
}

export function isAbandoned({ result }: Task): boolean {
  return result !== undefined && result.attemptId === undefined;
}

/** Called after any change to a task's result, holder, copy or stored name. */
export function updateAvailability(task: Task): void {
  const { stage } = task;
  // A step's result is read where it is stored. A map's output is first restored, or each reducer would have to ask for it.
  const isStored = stage.spec.output === "records" && task.storedAs !== undefined;
  const isSomewhere = task.holder !== undefined || task.copy !== undefined || isStored;
  const needsNoPlace = !leavesOutput(stage) || isAbandoned(task);
  const isAvailable = task.result !== undefined && (isSomewhere || needsNoPlace);
  const change = Number(isAvailable) - Number(task.isAvailable);
  task.isAvailable = isAvailable;
  stage.count.available += change;
  const isDone = isAvailable || (task.result !== undefined && task.storedAs !== undefined);
  stage.doneBytes += (Number(isDone) - Number(task.isDone)) * task.spec.sizeBytes;
  task.isDone = isDone;
}

function release(job: Job, task: Task, pod: Pod): void {
  const tasks = present(pod.outputs.get(task.stage), "a holder's list of outputs");
  tasks.delete(task);
  if (tasks.size === 0) pod.outputs.delete(task.stage);
  task.holder = undefined;
  task.lostAtMs = job.nowMs;
  updateAvailability(task);
}
