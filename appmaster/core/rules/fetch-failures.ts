/** What to make of attempts that cannot get another task's output. */

import type { FetchTrouble } from "../../../platform/protocol/heartbeat.ts";
import type { Job } from "../state/job.ts";
import { type Attempt, describeTask, type Pod, type Task } from "../state/model.ts";
import { chargeLoss, kill } from "./attempts.ts";
import { loseCopy, loseOutput } from "./outputs.ts";
import { losePod } from "./pods.ts";
import { forgetStored } from "./reuse.ts";

/** With a reader's rests, these are about four seconds and half a minute. */
const FAILURES_WITH_WITNESSES = 5;
const FAILURES_ALONE = 12;
const MAX_LONE_ACCUSATIONS = 2;

export function hearTrouble(job: Job, reader: Attempt, { damaged, unreachable }: FetchTrouble): void {
  const isRunning = (): boolean => reader.pod.attempts.has(reader);
  for (const output of damaged) hearDamage(job, reader, output);
  reader.unreachable = unreachable;
  for (const { pod, failures } of unreachable) {
    const host = job.pods.get(pod);
    if (host && isRunning() && failures >= FAILURES_WITH_WITNESSES) judge(job, reader, host, failures);
  }
  // A shuffle hears of new locations as it goes. Any other reader has only those of its assignment.
  const isStuck = damaged.length > 0 || unreachable.some(({ pod }) => !job.pods.get(pod));
  if (isStuck && isRunning() && !reader.isShuffling)
    kill(job, reader, "a part that it reads has moved or is lost");
}

function hearDamage(job: Job, reader: Attempt, output: FetchTrouble["damaged"][number]): void {
  const stage = output.stage === undefined ? reader.task.stage.shuffles : job.graph.find(output.stage);
  const task = stage?.tasks[output.index];
  if (!task) return;
  if (output.isCopy && task.copy === undefined) {
    if (task.storedAs !== undefined && task.result?.attemptId === output.attempt) forgetStoredPart(job, task);
    return;
  }
  const current = output.isCopy ? task.copy : task.holder && task.result?.attemptId;
  if (current !== output.attempt) return;
  const cause = `its output ${output.isCopy ? "in the staging" : `on ${task.holder?.name}`} was missing or damaged`;
  job.note(`${describeTask(task)} may run again: ${cause}`, task);
  chargeLoss(job, task, cause);
  if (output.isCopy) loseCopy(job, task);
  else loseOutput(job, task);
}

function forgetStoredPart(job: Job, task: Task): void {
  forgetStored(job, task);
  chargeLoss(job, task, "its result in the checkpoint was missing or damaged");
}

function judge(job: Job, reader: Attempt, host: Pod, failures: number): void {
  const peers = [...reader.task.stage.running].filter(
    ({ isShuffling }) => isShuffling === reader.isShuffling,
  );
  const witnesses = peers.filter(({ unreachable }) => unreachable.some(({ pod }) => pod === host.name));
  if (witnesses.length * 2 < peers.length && failures < FAILURES_ALONE) return;
  // A pod that alone finds fault with one host after another is itself the one that is cut off.
  const isAlone = witnesses.every(({ pod }) => pod === reader.pod);
  if (isAlone && ++reader.pod.accusations > MAX_LONE_ACCUSATIONS)
    losePod(job, reader.pod, "could not reach other pods");
  else losePod(job, host, `could not be reached by ${reader.isShuffling ? "reducers" : "other pods"}`);
}
