/** Answering a worker, when there is something to say. */

import { present } from "../../../platform/assert.ts";
import type { CatalogPage, Heartbeat, Orders } from "../../../platform/protocol/heartbeat.ts";
import { CATALOG_PAGE } from "../state/catalog.ts";
import type { Job } from "../state/job.ts";
import { type Attempt, isUploading, type Pod, type Stage } from "../state/model.ts";
import { assignmentOf, mayStart } from "./assignments.ts";
import { kill } from "./attempts.ts";
import { copyOrdersFor } from "./copies.ts";
import { isComplete } from "./groups.ts";
import { UNATTENDED_MS } from "./pods.ts";

/** Answers the heartbeat that a pod has waiting, if there is news for it or its time is up. */
export function answer(job: Job, pod: Pod): void {
  const { held } = pod;
  if (!held) return;
  const said = present(pod.said, "the heartbeat that is held");
  if (job.nowMs < held.untilMs && !hasNews(job, pod, said)) return;
  for (const attempt of unstartedOn(pod, said)) {
    if (!mayStart(attempt)) kill(job, attempt, "a part that it reads is lost");
  }
  pod.held = undefined;
  job.effects.push({ type: "reply", requestId: held.requestId, orders: ordersFor(job, pod, said) });
}

function ordersFor(job: Job, pod: Pod, said: Heartbeat): Orders {
  const { epoch, config } = job.setup;
  const attempts = [...pod.attempts];
  const unstarted = unstartedOn(pod, said);
  const unknownGroups = new Set(unstarted.map(({ task }) => task.stage.group));
  for (const group of unknownGroups)
    if (said.groups.some((known) => known.group === group.id)) unknownGroups.delete(group);
  const stages = [...pod.outputs.keys(), ...attempts.map(({ task }) => task.stage)];
  return {
    epoch,
    seq: said.seq,
    // A pod that is not yet taken on keeps all that it runs and holds, which may yet be adopted.
    attempts: pod.isReady ? attempts.map(({ ref }) => ref) : said.running.map(({ attempt }) => attempt),
    keep: pod.isReady ? stages.map(({ id }) => id) : undefined,
    outcomesSeen: pod.outcomesSeen,
    catalogs: shuffledBy(pod).map((maps) => pageOf(maps, said)),
    copies: copyOrdersFor(job, pod),
    dropUploads: dropsUploads(job),
    unattended: job.nowMs - job.operator.heardAtMs > UNATTENDED_MS,
    assignments: unstarted.map((attempt) => assignmentOf(job, attempt)),
    job: said.planId === config.planId ? undefined : config,
    groups: [...unknownGroups].map(({ id, spec }) => ({ group: id, config: spec.config })),
  };
}

function hasNews(job: Job, pod: Pod, said: Heartbeat): boolean {
  if (said.outcomes.more || said.copied.length > 0) return true;
  if (!pod.isReady) return false;
  if (isUploading(pod) && !said.uploads?.isDropping && dropsUploads(job)) return true;
  if (said.running.length !== pod.attempts.size || unstartedOn(pod, said).length > 0) return true;
  return said.planId !== job.setup.config.planId || shuffledBy(pod).some((maps) => isCatalogDue(maps, said));
}

function dropsUploads(job: Job): boolean {
  return job.setup.checkpoint?.isKept === false && isComplete(job);
}

/** While maps remain, their news travels in batches: a message for each would be maps × reducers messages. */
function isCatalogDue(maps: Stage, said: Heartbeat): boolean {
  const behind = maps.catalog.length - catalogLengthIn(said, maps);
  return behind >= CATALOG_PAGE || (behind > 0 && maps.count.wanted === 0);
}

function pageOf(maps: Stage, said: Heartbeat): CatalogPage {
  const { from, items } = maps.catalog.pageAfter(catalogLengthIn(said, maps));
  return { group: maps.group.id, from, items };
}

function catalogLengthIn({ groups }: Heartbeat, maps: Stage): number {
  return groups.find(({ group }) => group === maps.group.id)?.catalogLength ?? 0;
}

function unstartedOn({ attempts }: Pod, { running }: Heartbeat): Attempt[] {
  const isRunning = ({ ref }: Attempt): boolean => running.some(({ attempt }) => attempt.id === ref.id);
  return [...attempts].filter((attempt) => !attempt.hasStarted && !isRunning(attempt));
}

/** The stages of maps from which the pod's reducers still need outputs. */
function shuffledBy({ attempts }: Pod): Stage[] {
  const stages: Stage[] = [];
  for (const { isShuffling, task } of attempts) {
    const maps = task.stage.shuffles;
    if (isShuffling && maps && !stages.includes(maps)) stages.push(maps);
  }
  return stages;
}
