/** Which tasks have to run, worked out backwards from those that have no result. This is how lineage is followed. */
import type { Job } from "../state/job.ts";
import { type Stage, type Task, tasksPerPod } from "../state/model.ts";
import { isBlocked, isPlanning, kill } from "./attempts.ts";
import { dropOutputs } from "./outputs.ts";

/** The share of the maps that must be done before reducers start, as in Hadoop. */
const SLOW_START = 0.05;

/** What waiting tasks need of earlier stages. */
interface Needs {
  whole: Set<Stage>;
  parts: Set<Task>;
  stages: Set<Stage>;
}

/** Marks the tasks that are wanted, finds the head, and drops the outputs that no stage can need. */
export function reviewDemand(job: Job): void {
  const { graph } = job;
  const needs: Needs = { whole: new Set(), parts: new Set(), stages: new Set() };
  const unfinished: Stage[] = [];
  graph.isRemaking = false;
  for (const stage of graph.stages.toReversed()) {
    if (isSettled(stage, needs)) continue;
    for (const task of stage.tasks) reviewTask(job, task, needs);
    addWideNeeds(stage, needs);
    if (stage.count.wanted > 0) unfinished.push(stage);
  }
  graph.head = unfinished.at(-1);
  graph.isStale = false;
  killStrandedReducers(job);
  dropUnneededOutputs(job, unfinished);
}

export function setWanted(job: Job, task: Task, isWanted: boolean, cause: string): void {
  if (task.isWanted === isWanted) return;
  const { stage } = task;
  task.isWanted = isWanted;
  stage.count.wanted += isWanted ? 1 : -1;
  if (isWanted) stage.queue.add(task);
  else stage.queue.delete(task);
  for (const attempt of task.attempts) kill(job, attempt, cause);
}

/** The stages that get slots now, the most urgent first. */
export function runnableStages({ graph: { head, follower } }: Job): Stage[] {
  if (head?.lookup !== "done") return [];
  const hasEnoughMaps = head.count.available >= Math.ceil(SLOW_START * head.tasks.length);
  return follower?.lookup === "done" && hasEnoughMaps ? [head, follower] : [head];
}

/** How many of a runnable stage's waiting tasks `maxPods` and `tasksPerPod` let start. */
export function demandOf({ graph, operator }: Job, stage: Stage): number {
  const { role } = stage.spec;
  const cap = (operator.view?.limits[role] ?? 0) * tasksPerPod(stage);
  return Math.max(Math.min(stage.queue.size, cap - graph.running[role].size), 0);
}

/** Once planning has gone on from its answers, a planning stage is never needed again. */
export function isRetired(stage: Stage): boolean {
  return isPlanning(stage) && stage.group.isConcluded;
}

function isSettled(stage: Stage, needs: Needs): boolean {
  const { count, tasks } = stage;
  if (count.wanted > 0) return false;
  if (isRetired(stage) || count.available === tasks.length) return true;
  return count.withResult === tasks.length && !needs.stages.has(stage);
}

function reviewTask(job: Job, task: Task, needs: Needs): void {
  const isNeeded = needs.whole.has(task.stage) || needs.parts.has(task);
  const isRemade = task.result !== undefined && isNeeded && !task.isAvailable;
  const lacksResult = task.result === undefined && !isRetired(task.stage);
  setWanted(job, task, isRemade || lacksResult, "its output is no longer needed");
  job.graph.isRemaking ||= isRemade;
  // An attempt that runs may have read its input already. If it has not, it says so, and is queued again.
  if (!task.source || !awaitsItsInput(task)) return;
  needs.parts.add(task.source);
  needs.stages.add(task.source.stage);
}

/** A restore reads no input, and until its stage is looked up any task may turn out to be one. */
function awaitsItsInput({ isQueued, storedAs, stage }: Task): boolean {
  return isQueued && storedAs === undefined && stage.lookup === "done";
}

function addWideNeeds(stage: Stage, needs: Needs): void {
  const isWaiting = stage.queue.size > 0 && stage.tasks.some(awaitsItsInput);
  const needed = isWaiting ? [...stage.group.broadcasts] : [];
  const isShuffling = isWaiting || [...stage.running].some((attempt) => attempt.isShuffling);
  if (stage.shuffles && isShuffling) needed.push(stage.shuffles);
  for (const source of needed) {
    needs.whole.add(source);
    needs.stages.add(source);
  }
}

/** Reducers whose maps must wait for an earlier stage would only keep that stage from their slots. */
function killStrandedReducers(job: Job): void {
  const { running, follower } = job.graph;
  for (const attempt of running.reduce) {
    if (isBlocked(attempt) && attempt.task.stage !== follower)
      kill(job, attempt, "its maps wait for an earlier stage");
  }
}

/** A group keeps all of its inputs until it has finished, so that a lost map costs only itself. */
function dropUnneededOutputs(job: Job, unfinished: readonly Stage[]): void {
  const { graph, copying } = job;
  const groups = [graph.current, ...unfinished.map(({ group }) => group)];
  const stages = groups.flatMap((group) => group?.stages ?? []);
  const kept = new Set([
    ...stages,
    ...stages.flatMap(({ sources }) => [...sources]),
    ...(graph.current?.spec.keeps ?? []).map((id) => graph.stage(id)),
    ...copying.stages,
  ]);
  for (const stage of graph.held) if (!kept.has(stage)) dropOutputs(job, stage);
}
