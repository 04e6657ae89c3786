/** All that decides a task's result, as one digest. Other tasks' results count by their content. */
import { present } from "../../../platform/assert.ts";
import { sha256Of, toggleInDigest } from "../../../platform/digest.ts";
import { prefixOf } from "../../../platform/protocol/result-names.ts";
import type { TaskKey } from "../../../platform/protocol/task.ts";
import type { BroadcastSpec } from "../stage-spec.ts";
import type { Job } from "../state/job.ts";
import type { Stage, Task } from "../state/model.ts";
import { isAbandoned } from "./outputs.ts";

/** Stands for the parts that a task reads of earlier steps. Each has its own place, so equal ones do not cancel. */
export function partsDigestOf({ source, stage }: Task): number {
  const own = source?.result ? toggleInDigest(0, -2, source.result.digest) : 0;
  return stage.group.broadcasts.reduce(
    (digest, each, place) => toggleInDigest(digest, -3 - place, each.digest),
    own,
  );
}

/** The `inputDigest` of a result that is made from the current outputs of other tasks. */
export function inputDigestOf(task: Task): number {
  return (partsDigestOf(task) ^ (task.stage.shuffles?.digest ?? 0)) >>> 0;
}

/** Whether every task whose output this one reads has a result. */
export function knowsItsInputs({ source, stage }: Task): boolean {
  const { shuffles, group } = stage;
  if (source && !source.result) return false;
  return group.broadcasts.every(hasAllResults) && (!shuffles || hasAllResults(shuffles));
}

export function hasAllResults({ count, tasks }: Stage): boolean {
  return count.withResult === tasks.length;
}

export function stagePrefixOf(stage: Stage): string {
  return prefixOf(stage.id, settingsKeyOf(stage));
}

/** Undefined without a checkpoint, and while some of what the task reads is being made anew. */
export function keyOf(job: Job, task: Task): TaskKey | undefined {
  const { checkpoint, config } = job.setup;
  if (!checkpoint || !knowsItsInputs(task)) return undefined;
  const { stage, index, spec, source } = task;
  stage.sharedKey ??= sharedKeyOf(job, stage);
  const { ranges, part, sizeBytes: _, hosts: __, ...rest } = spec;
  const ofPart = source && [{ ...part, stage: source.stage.spec.place.step }, contentOf(source)];
  // A reducer's number says which partition it reads, and that of a sampling task which records it takes.
  const readsByIndex = stage.shuffles !== undefined || stage.spec.place.kind === "keys";
  const own = [ranges && checkpoint.describeRanges(ranges), ofPart, rest, readsByIndex && index];
  return {
    prefix: stagePrefixOf(stage),
    digest: sha256Of([stage.sharedKey.digest, own]),
    facts: { index, counters: stage.sharedKey.counters, job: config.planId },
    inputDigest: inputDigestOf(task),
  };
}

function sharedKeyOf(job: Job, stage: Stage): NonNullable<Stage["sharedKey"]> {
  const { broadcasts, config } = stage.group.spec;
  const digest = sha256Of({
    settings: settingsKeyOf(stage),
    cuts: config.cuts,
    maps: stage.shuffles?.tasks.map(contentOf),
    broadcasts: broadcasts.map((broadcast) => [broadcast.name, describeBroadcast(job, broadcast)]),
    // A module's own format may read anything, such as a database, and nothing tells whether that has changed.
    job: config.code.inputFormat !== undefined && readsInput(stage) && job.setup.config.planId,
  });
  return { digest, counters: sha256Of(config.counters) };
}

function readsInput({ shuffles, group }: Stage): boolean {
  return shuffles === undefined || group.spec.broadcasts.some((broadcast) => "input" in broadcast);
}

function describeBroadcast({ graph, setup }: Job, broadcast: BroadcastSpec): unknown {
  if ("stage" in broadcast) return graph.stage(broadcast.stage).tasks.map(contentOf);
  return present(setup.checkpoint, "the checkpoint").describeRanges(broadcast.ranges);
}

function contentOf(task: Task): string | null {
  return isAbandoned(task) ? null : present(task.result?.content, "the content of a result that is read");
}

function settingsKeyOf(stage: Stage): string {
  const { spec, stages } = stage.group;
  return present(spec.settingsKeys?.[stages.indexOf(stage)], "the key of a stage's settings");
}
