/** How a job's pods stand, for the reconciler and for the AppMaster. */
import { SILENCE_MS } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { PodView } from "../../platform/protocol/control.ts";
import type { Draft } from "./draft.ts";
import type { Pod, PodState, Refusal } from "./model.ts";

/** The protocol's word for a pod that waits for quota or for a node with room. */
const UNSCHEDULABLE = "crowded";

export type WorkerPod = Pod & { role: Role };

export function isWorker(pod: Pod): pod is WorkerPod {
  return pod.role !== "appmaster";
}

export function isLeaving({ goneByMs }: Pod): boolean {
  return goneByMs !== undefined;
}

export function isShortage({ kind }: Refusal): boolean {
  return kind === "Quota" || kind === "Capacity";
}

/** The scheduler goes on using a dead node for most of a minute. Pods that it puts there are given up. */
export function stateOf(draft: Draft, pod: Pod): PodState {
  if (pod.state.is !== "unclaimed" || !draft.isDue(pod.seenAtMs + SILENCE_MS)) return pod.state;
  return { is: "dead", reason: `was never started by its node, ${pod.node}` };
}

export function viewOfPod(draft: Draft, pod: WorkerPod): PodView {
  const { name, role, uid, node } = pod;
  const state = stateOf(draft, pod);
  if ("obstacle" in state) return { ...viewOfWaiting(pod, state.obstacle), uid, node };
  const { is, ...death } = state;
  return { slot: name, role, uid, node, state: is, ...death };
}

export function viewOfWaiting({ name, role }: Pick<WorkerPod, "name" | "role">, why: Refusal): PodView {
  return { slot: name, role, state: isShortage(why) ? UNSCHEDULABLE : "starting", reason: why.message };
}
