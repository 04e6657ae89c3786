/** A pod that has no node, where an autoscaler may add one. */
import type { Obstacle, Pod } from "./model.ts";

/** The cluster autoscaler and Karpenter both give up on a node that has not come after this long. */
export const SCALE_UP_MS = 900_000;

/** What an autoscaler last said of a pod. `stalled`: it did set out to add a node, and now it cannot. */
export type ScaleUp = "underWay" | "stalled" | "declined";

/** The scheduler has tried to place it, and has found no node. */
export function isUnschedulable({ node, state }: Pod): boolean {
  if (node !== undefined || state.is !== "waiting") return false;
  return state.obstacle.kind === "Capacity" ? !state.obstacle.isGated : state.obstacle.kind !== "Start";
}

export function isNodeComing({ state }: Pod): boolean {
  return state.is === "waiting" && state.obstacle.kind === "Capacity" && state.obstacle.isNodeComing === true;
}

/** To the scheduler, an empty node pool looks like a wrong selector. Only the autoscaler knows that it is a lack of room. */
export function obstacleDuring(scaleUp: ScaleUp | undefined, obstacle: Obstacle): Obstacle {
  const lacks = obstacle.kind === "Capacity" ? obstacle.lacks : [];
  if (scaleUp === "underWay") {
    const message = "waits for a node that the autoscaler is adding.";
    return { kind: "Capacity", lacks, isNodeComing: true, message };
  }
  if (scaleUp !== "stalled" || obstacle.kind === "Capacity") return obstacle;
  const advice = "The pod's Events say why.";
  return {
    kind: "Capacity",
    lacks,
    message: `waits for a node that the autoscaler cannot add for now. ${advice}`,
  };
}
