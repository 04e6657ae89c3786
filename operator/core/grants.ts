/** Which pods to create and remove for an active job, and what to tell its AppMaster of them. */
import { isDeepStrictEqual } from "node:util";
import { DEFAULT_MAX_PODS } from "../../api/defaults.ts";
import type { PodRole } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Runtime } from "../../api/status.ts";
import { appMasterName, workerName } from "../../platform/pod-names.ts";
import { commitLeave, type PodRequest, type View } from "../../platform/protocol/control.ts";
import { appMasterPod, reportedState } from "./appmaster.ts";
import type { Draft } from "./draft.ts";
import type { Facts } from "./model.ts";
import { isShortage, isWorker, viewOfPod, viewOfWaiting, type WorkerPod } from "./pod-view.ts";

const RETRY_MS = { Quota: 1000, Fault: 5000, Invalid: 5000 };
/** How long a new AppMaster waits for room before the job's own workers have to give it some. */
const APPMASTER_PATIENCE_MS = 15_000;

export function grantPods(draft: Draft): void {
  const { facts, status, decision } = draft;
  const { runtime } = status;
  if (!runtime) return;
  const workers = facts.pods.filter(isWorker);
  const limits = limitsOf(facts);
  draft.remove(facts.pods.filter(({ role, epoch }) => role === "appmaster" && epoch < runtime.epoch));
  if (!appMasterPod(draft)) createAppMaster(draft, runtime, workers);

  const wanted = reportedState(draft)?.pods;
  const missing = wanted ? matchRequests(draft, wanted, workers, limits) : [];
  if (!reportedState(draft)) makeRoomForAppMaster(draft, workers);

  const refused = missing.flatMap((request) => {
    const refusal = facts.refusals[request.role];
    return refusal ? [viewOfWaiting(request, refusal)] : [];
  });
  const view: View = {
    pods: [...workers.map((pod) => viewOfPod(draft, pod)), ...refused],
    limits,
    interchangeable: isInterchangeable(facts.job.spec),
    commit: commitLeave(runtime.commitEpoch, runtime.epoch),
  };
  const { epoch, podUid } = runtime;
  decision.notice = { state: "active", epoch, podUid, view, spec: facts.job.spec };
}

function limitsOf({ job, turn }: Facts): View["limits"] {
  const map = job.spec.map?.maxPods ?? DEFAULT_MAX_PODS;
  const reduce = job.spec.reduce?.maxPods ?? DEFAULT_MAX_PODS;
  const shared = turn.is === "go" ? turn.podLimit : undefined;
  return { map, reduce, total: Math.min(map + reduce, shared ?? Number.POSITIVE_INFINITY) };
}

function isInterchangeable({ map, reduce }: JobSpec): boolean {
  return isDeepStrictEqual([map?.resources, map?.podTemplate], [reduce?.resources, reduce?.podTemplate]);
}

function mayTry(draft: Draft, role: PodRole): boolean {
  const refusal = draft.facts.refusals[role];
  return !refusal || draft.isDue(refusal.atMs + RETRY_MS[refusal.kind]);
}

function createAppMaster(draft: Draft, { epoch }: Runtime, workers: readonly WorkerPod[]): void {
  const { create } = draft.decision;
  const { spec } = draft.facts.job;
  if (!mayTry(draft, "appmaster")) return;
  create.push({ slot: appMasterName(epoch), role: "appmaster" });
  if (workers.some((pod) => pod.goneByMs === undefined)) return;
  // A mistake in the reducers' settings should not wait to be found until the maps are done.
  if (!isInterchangeable(spec) && spec.reduce?.tasks !== 0) {
    create.push({ slot: workerName({ role: "reduce", step: 0 }, epoch, 0), role: "reduce", isTrial: true });
  }
  // Unasked, so that it boots while the AppMaster plans.
  create.push({ slot: workerName({ role: "map", step: 0 }, epoch, 0), role: "map" });
}

/** Returns the requests that have no pod. */
function matchRequests(
  draft: Draft,
  wanted: readonly PodRequest[],
  workers: readonly WorkerPod[],
  limits: View["limits"],
): PodRequest[] {
  const wantedSlots = new Set(wanted.map(({ slot }) => slot));
  const takenSlots = new Set(workers.map(({ slot }) => slot));
  draft.remove(workers.filter((pod) => !wantedSlots.has(pod.slot) || pod.goneByMs !== undefined));

  const held = { map: 0, reduce: 0 };
  for (const pod of workers) if (wantedSlots.has(pod.slot) && pod.goneByMs === undefined) held[pod.role]++;
  const missing = wanted.filter(({ slot }) => !takenSlots.has(slot));
  for (const request of missing) {
    const { role } = request;
    if (held[role] >= limits[role] || held.map + held.reduce >= limits.total || !mayTry(draft, role))
      continue;
    held[role]++;
    draft.decision.create.push(request);
  }
  return missing;
}

/** Workers that outlive an AppMaster can take the very room that its successor needs. */
function makeRoomForAppMaster(draft: Draft, workers: readonly WorkerPod[]): void {
  const { waiting } = draft.status;
  if (waiting?.for !== "Quota" && waiting?.for !== "Capacity") return;
  const leaving = workers.filter(({ goneByMs }) => goneByMs !== undefined);
  const rivals = workers.filter(({ state }) => "obstacle" in state && isShortage(state.obstacle));
  if (leaving.length + rivals.length > 0) draft.remove([...new Set([...leaving, ...rivals])]);
  else if (draft.isDue(Date.parse(waiting.since) + APPMASTER_PATIENCE_MS)) draft.remove(workers.slice(-1));
}
