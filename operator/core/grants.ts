/** Which pods to create and remove for an active job, and what to tell its AppMaster of them. */
import { isDeepStrictEqual } from "node:util";
import { DEFAULT_MAX_PODS } from "../../api/defaults.ts";
import type { JobSpec } from "../../api/spec.ts";
import { appMasterName } from "../../platform/pod-names.ts";
import { commitLeave, type View } from "../../platform/protocol/control.ts";
import { appMasterPod, reportedState } from "./current-appmaster.ts";
import type { Draft } from "./draft.ts";
import { firstWorkers } from "./first-workers.ts";
import type { Facts, PodPool } from "./model.ts";
import { APPMASTER_POOL, orderFor, poolKey, type WorkerOrder } from "./pod-pools.ts";
import { isLeaving, isShortage, isWorker, viewOfPod, viewOfWaiting, type WorkerPod } from "./pod-view.ts";
import { isNodeComing, SCALE_UP_MS } from "./scale-up.ts";

/** How long a pool rests after a refusal. Room comes free sooner than a fault is mended. */
const SHORTAGE_REST_MS = 1000;
const FAULT_REST_MS = 5000;
/** How long a new AppMaster waits for room before the job's own workers have to give it some. */
const APPMASTER_PATIENCE_MS = 15_000;

export function grantPods(draft: Draft): void {
  const { facts, decision } = draft;
  const { epoch, podUid, commitEpoch } = draft.runtime;
  const workers = facts.pods.filter(isWorker);
  const limits = limitsOf(facts);
  draft.remove(facts.pods.filter((pod) => pod.role === "appmaster" && pod.epoch < epoch));
  if (!appMasterPod(draft)) createAppMaster(draft, workers);

  const state = reportedState(draft);
  const missing = state?.pods ? matchRequests(draft, state.pods.map(orderFor), workers, limits) : [];
  if (!state) makeRoomForAppMaster(draft, workers);

  const refused = missing.flatMap((order) => {
    const refusal = facts.refusals.get(poolKey(order));
    return refusal ? [viewOfWaiting(order, refusal)] : [];
  });
  const view: View = {
    pods: [...workers.map((pod) => viewOfPod(draft, pod)), ...refused],
    limits,
    vacate: facts.admission.is === "go" ? facts.admission.vacate?.slice() : undefined,
    interchangeable: isInterchangeable(facts.job.spec),
    commit: commitLeave(commitEpoch, epoch),
  };
  decision.notice = { state: "active", epoch, podUid, view, spec: facts.job.spec };
}

/** A role's limit is over all of its pools. */
function limitsOf({ job, admission, policy }: Facts): View["limits"] {
  const machineLimit = policy.machine?.workers;
  const sharedLimit = admission.is === "go" ? admission.podLimit : undefined;
  const map = job.spec.map?.maxPods ?? machineLimit ?? DEFAULT_MAX_PODS;
  const reduce = job.spec.reduce?.maxPods ?? machineLimit ?? DEFAULT_MAX_PODS;
  const totals = [map + reduce, machineLimit, sharedLimit].filter((limit) => limit !== undefined);
  return { map, reduce, total: Math.min(...totals) };
}

function isInterchangeable({ map, reduce }: JobSpec): boolean {
  return isDeepStrictEqual([map?.resources, map?.podTemplate], [reduce?.resources, reduce?.podTemplate]);
}

function mayTry(draft: Draft, pool: PodPool): boolean {
  return [...draft.facts.refusals].every(([key, refusal]) => {
    // A call that failed may have made its pod all the same, and that counts against the role's limit once it is seen.
    const isInDoubt =
      refusal.kind === "Fault" && refusal.cause === "ApiServer" && key.startsWith(`${pool.role}/`);
    if (key !== poolKey(pool) && !isInDoubt) return true;
    return draft.isDue(refusal.atMs + (isShortage(refusal) ? SHORTAGE_REST_MS : FAULT_REST_MS));
  });
}

function createAppMaster(draft: Draft, workers: readonly WorkerPod[]): void {
  const { create } = draft.decision;
  const { epoch } = draft.runtime;
  if (!mayTry(draft, APPMASTER_POOL)) return;
  create.push({ ...APPMASTER_POOL, name: appMasterName(epoch) });
  if (workers.every(isLeaving)) create.push(...firstWorkers(draft.facts.job.spec, epoch));
}

/** Returns the orders that have no pod. */
function matchRequests(
  draft: Draft,
  wanted: readonly WorkerOrder[],
  workers: readonly WorkerPod[],
  limits: View["limits"],
): WorkerOrder[] {
  const wantedNames = new Set(wanted.map(({ name }) => name));
  const takenNames = new Set(workers.map(({ name }) => name));
  const isKept = (pod: WorkerPod): boolean => wantedNames.has(pod.name) && !isLeaving(pod);
  draft.remove(workers.filter((pod) => !isKept(pod)));

  const held = { map: 0, reduce: 0 };
  for (const { role } of workers.filter(isKept)) held[role]++;
  const missing = wanted.filter(({ name }) => !takenNames.has(name));
  for (const order of missing) {
    const isWithinLimits = held[order.role] < limits[order.role] && held.map + held.reduce < limits.total;
    if (!isWithinLimits || !mayTry(draft, order)) continue;
    held[order.role]++;
    draft.decision.create.push(order);
  }
  return missing;
}

/** Workers that outlive an AppMaster can take the very room that its successor needs. */
function makeRoomForAppMaster(draft: Draft, workers: readonly WorkerPod[]): void {
  const { waiting } = draft.status;
  if (waiting?.for !== "Quota" && waiting?.for !== "Capacity") return;
  if (waiting.for === "Capacity" && !canWorkersFreeANode(draft, workers, Date.parse(waiting.since))) return;
  const wantsRoom = ({ state }: WorkerPod): boolean => "obstacle" in state && isShortage(state.obstacle);
  const inTheWay = workers.filter((pod) => isLeaving(pod) || wantsRoom(pod));
  if (inTheWay.length > 0) draft.remove(inTheWay);
  else if (draft.isDue(Date.parse(waiting.since) + APPMASTER_PATIENCE_MS)) draft.remove(workers.slice(-1));
}

/** Where they cannot, those that are pending stay too, since they tell an autoscaler and the arbiter what the job needs. */
function canWorkersFreeANode(draft: Draft, workers: readonly WorkerPod[], waitingSinceMs: number): boolean {
  const pod = appMasterPod(draft);
  if (pod?.state.is !== "waiting" || pod.state.obstacle.kind !== "Capacity") return false;
  if (isNodeComing(pod) && !draft.isDue(waitingSinceMs + SCALE_UP_MS)) return false;
  const { lacks, isGated = false } = pod.state.obstacle;
  return (isGated || lacks.length > 0) && workers.some(({ node }) => node !== undefined);
}
