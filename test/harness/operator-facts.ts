/** What the reconciler and the arbiter are given. By default it is one job that runs, with nothing in its way. */
import { reconcile } from "../../operator/core/reconcile.ts";
import { parsePodName } from "../../platform/pod-names.ts";

export const NOW_MS = Date.parse("2026-01-01T12:00:00Z");
export const ago = (seconds: number) => new Date(NOW_MS - 1000 * seconds).toISOString();

export const POLICY = {
  image: "runtime:1",
  deadlines: { faultSeconds: 300, startSeconds: 900, queueSeconds: 3600, storageSeconds: 900 },
};
export const SPEC = { input: [{ path: "/in" }], output: { path: "/out" } };
const RUNTIME = { version: 1, image: "runtime:1", epoch: 1, losses: 0, podUid: "appmaster-1" };

export function jobOf({ spec = {}, status = {}, ...fields } = {}) {
  const identity = { uid: "uid", name: "job", namespace: "blue", resourceVersion: "1", generation: 1 };
  return { ...identity, createdAtMs: 0, isDeleted: false, spec: { ...SPEC, ...spec }, status, ...fields };
}

/** Its uid is its name. */
export function podOf(name: string, state: object = { is: "running" }, fields = {}) {
  const shape = { requests: {}, limits: {}, placement: {} };
  return {
    uid: name,
    name,
    ...parsePodName(name),
    ...shape,
    node: "node",
    state,
    seenAtMs: NOW_MS,
    ...fields,
  };
}

export const waiting = (kind: string, message = "is held up.", cause?: string) => ({
  is: "waiting",
  obstacle: { kind, message, cause },
});

/** A pod for which the nodes have too little of these resources. */
export function unschedulable(name: string, lacks: string[], { isNodeComing = false, ...fields } = {}) {
  const obstacle = { kind: "Capacity", lacks, isNodeComing, message: "waits for room." };
  return podOf(name, { is: "waiting", obstacle }, { node: undefined, ...fields });
}

export const requestsFor = (...names: string[]) =>
  names.map((slot) => ({ slot, role: parsePodName(slot)?.role }));

export function progressOf(fields = {}) {
  const role = { total: 4, running: 1, succeeded: 2, failed: 0, percent: 50 };
  return { map: role, reduce: { ...role, succeeded: 0 }, counters: [], warnings: [], ...fields };
}

/** `state` is what the AppMaster last said, and `workers` are the pods beside its own. */
export function decide({ spec, status, runtime, job, state, workers = [], ...facts } = {}) {
  const heard = { epoch: 1, podUid: "appmaster-1", heardAtMs: NOW_MS, state: { stage: "running", ...state } };
  const stored = { phase: "Running", startTime: ago(60), runtime: { ...RUNTIME, ...runtime }, ...status };
  const decision = reconcile({
    job: jobOf({ spec, status: stored, ...job }),
    neighbour: () => undefined,
    isAwaited: false,
    pods: [podOf("appmaster-1"), ...workers],
    heard,
    refusals: new Map(),
    admission: { is: "go" },
    policy: POLICY,
    leaderSinceMs: 0,
    nowMs: NOW_MS,
    ...facts,
  });
  return {
    ...decision,
    reasons: decision.events.map(({ reason }) => reason),
    created: decision.create.map(({ name }) => name),
    removed: decision.remove.map(({ pod }) => pod.name),
  };
}

/** For a job that has just been made. */
export const NEW_JOB = { job: { status: {} }, pods: [], heard: undefined };

export function contender(name: string, fields = {}) {
  const identity = { uid: name, name, namespace: "blue", priority: 0, createdAtMs: 0 };
  return { ...identity, isActive: true, isCommitting: false, pods: 1, runningWorkers: 0, ...fields };
}

/** The fields of a contender that has lacked room since time 0. */
export const starvedOf = (shortage: string) => ({
  starved: { of: shortage, sinceMs: 0, message: "It lacks room." },
  stalledSince: "then",
});

/** A pod behind a scheduling gate. */
export function gated(name: string) {
  const obstacle = { kind: "Capacity", lacks: [], isGated: true, message: "waits in a queue." };
  return podOf(name, { is: "waiting", obstacle }, { node: undefined });
}
