/** How a job's pods stand, for the reconciler and for the AppMaster. */
import { SILENCE_MS } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { PodRequest, PodView } from "../../platform/protocol/control.ts";
import type { Draft } from "./draft.ts";
import type { Obstacle, Pod, PodState, Refusal } from "./model.ts";

export type WorkerPod = Pod & { role: Role };

export function isWorker(pod: Pod): pod is WorkerPod {
  return pod.role !== "appmaster";
}

export function isShortage({ kind }: Obstacle | Refusal): boolean {
  return kind === "Quota" || kind === "Capacity";
}

/** The scheduler goes on using a dead node for most of a minute. Pods that it puts there are given up. */
export function stateOf(draft: Draft, pod: Pod): PodState {
  if (pod.state.is !== "unclaimed" || !draft.isDue(pod.seenAtMs + SILENCE_MS)) return pod.state;
  return { is: "dead", reason: `was never started by its node, ${pod.node}` };
}

export function viewOfPod(draft: Draft, pod: WorkerPod): PodView {
  const { slot, role, uid, node } = pod;
  const state = stateOf(draft, pod);
  if ("reason" in state) return { slot, role, uid, node, state: state.is, reason: state.reason };
  if (state.is === "running") return { slot, role, uid, node, state: "running" };
  return { ...viewOfWaiting({ slot, role }, state.obstacle), uid, node };
}

export function viewOfWaiting({ slot, role }: PodRequest, why: Obstacle | Refusal): PodView {
  return { slot, role, state: isShortage(why) ? "crowded" : "starting", reason: why.message };
}
