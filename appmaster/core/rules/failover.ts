/** How an AppMaster takes over: it replays its predecessors' journals, and then adopts what their pods hold. */

import type { PackedOutcome } from "../../../platform/counter-packer.ts";
import type { JournalEntry } from "../events.ts";
import type { Job } from "../state/job.ts";
import type { Pod, Task } from "../state/model.ts";
import { attach, countKill, countLaunch } from "./attempts.ts";
import { acceptCopy, forgetCopies } from "./copies.ts";
import { advanceOnce, conclude } from "./groups.ts";
import { inheritOutcome, replayOutcome } from "./outcomes.ts";
import { replayReuse } from "./reuse.ts";

interface Inherited extends PackedOutcome {
  pod: Pod;
}

/** Entries about groups that this AppMaster has not come to are passed over. A predecessor that was cut off wrote them. */
export function replay(job: Job, entry: JournalEntry): void {
  const { graph } = job;
  switch (entry.type) {
    case "ended":
      replayOutcome(job, entry);
      break;
    case "killed": {
      const task = graph.taskOf(entry.attempt);
      if (!task) break;
      countLaunch(job, task, entry.attempt, entry.node);
      countKill(
        job,
        entry.attempt,
        { stage: task.stage, node: entry.node, placing: entry.placing },
        { cause: entry.cause, log: entry.log },
      );
      break;
    }
    case "concluded":
      if (graph.current?.id === entry.group && !graph.current.isConcluded)
        conclude(job, graph.current, entry.summary, entry.atMs);
      break;
    case "reused":
      replayReuse(job, entry);
      break;
    case "copied": {
      const task = graph.find(entry.stage)?.tasks[entry.index];
      if (task?.result?.attemptId === entry.attempt) acceptCopy(job, task, entry.attempt);
      break;
    }
    case "copiesRemoved": {
      const stage = graph.find(entry.stage);
      if (stage) forgetCopies(job, stage);
      break;
    }
  }
}

/**
 * Takes on the pods that have told all that they hold. The journal may be some groups behind them, so their outcomes
 * are taken group by group, for as long as each lets the planner go on.
 */
export function admitPods(job: Job): void {
  const pods = [...job.pods.introduced];
  if (pods.length === 0) return;
  job.pods.introduced.clear();
  let unplaced = pods.flatMap((pod) => pod.inherited.splice(0).map((packed) => ({ ...packed, pod })));
  do unplaced = inheritKnown(job, unplaced);
  while (advanceOnce(job));
  for (const pod of pods) admit(job, pod);
}

/** Returns those of groups that are not planned. The others go in the order of their stages, so inputs come first. */
function inheritKnown(job: Job, all: readonly Inherited[]): Inherited[] {
  const known: (Inherited & { task: Task })[] = [];
  const unknown: Inherited[] = [];
  for (const each of all) {
    const task = job.graph.taskOf(each.outcome.attempt);
    if (task) known.push({ ...each, task });
    else unknown.push(each);
  }
  known.sort((a, b) => a.task.stage.position - b.task.stage.position);
  const { packer } = job.tally.counters;
  for (const each of known) inheritOutcome(job, each.task, each.pod, packer.unpackOutcome(each));
  return unknown;
}

/** A predecessor's attempt goes on if its task is wanted. */
function admit(job: Job, pod: Pod): void {
  pod.isReady = true;
  pod.idleSinceMs = job.nowMs;
  job.pods.stillborn = 0;
  job.pods.blocklist.meet(pod.node);
  job.pods.refresh(pod);
  for (const { attempt: ref, fraction, isShuffling } of pod.said?.running ?? []) {
    const task = job.graph.taskOf(ref);
    if (!task?.isWanted) continue;
    const attempt = attach(job, pod, task, ref, job.operator.attendedSinceMs);
    attempt.hasStarted = true;
    attempt.isShuffling = isShuffling;
    attempt.fraction = fraction;
    attempt.baseline.fraction = fraction;
    job.graph.isStale = true;
  }
}
