/** What a pod's Events say that its status does not. A volume that cannot be mounted, or a node that is coming, shows nowhere else. */
import { compareVersions } from "../../platform/kube/versions.ts";
import type { Obstacle } from "../core/model.ts";
import type { ScaleUp } from "../core/scale-up.ts";
import { type Advice, adviceOn, detail, MISSING_ADVICE } from "./read-pod.ts";

export interface EventObject {
  metadata: { resourceVersion: string };
  reason?: string;
  message?: string;
  source?: { component?: string };
}

const VOLUME_FAULTS = ["FailedMount", "FailedAttachVolume", "FailedMapVolume"];
const NODE_FAULTS = ["FailedCreatePodSandBox", "FailedCreatePodContainer", "NetworkNotReady"];
/** The node reports these only once the volumes and the network are in place. */
const HEADWAY = ["Pulling", "Pulled", "Created", "Started"];
/** A busy node says this of Secrets and ConfigMaps that are there. */
const PASSING = /failed to sync \w+ cache/;

/** The first is the cluster autoscaler's, and the second Karpenter's. */
const SCALING_UP = ["TriggeredScaleUp", "Nominated"];
/** The first is the cluster autoscaler's, and GKE's adds the second. */
const NOT_SCALING_UP = ["NotTriggerScaleUp", "FailedScaleUp"];
/** Karpenter declines under the scheduler's own reason, also where EKS runs it. */
const KARPENTER = /^(karpenter|eks-auto-mode)/;

const VOLUME_ADVICE: Advice = [
  ...MISSING_ADVICE,
  [/Multi-Attach/, "A job's pods run on several nodes, so use a ReadWriteMany claim."],
];

export function readEvents(events: readonly EventObject[]): Obstacle | undefined {
  if (events.some(({ reason = "" }) => HEADWAY.includes(reason))) return undefined;
  const latest = inOrder(events).findLast(
    ({ reason = "", message = "" }) =>
      [...VOLUME_FAULTS, ...NODE_FAULTS].includes(reason) && !PASSING.test(message),
  );
  if (!latest) return undefined;
  if (NODE_FAULTS.includes(latest.reason ?? "")) {
    const advice = "Check the node's container runtime and network plugin.";
    return {
      kind: "Fault",
      cause: "Node",
      message: `cannot be set up by its node${detail(latest)}. ${advice}`,
    };
  }
  const advice = adviceOn(latest.message, VOLUME_ADVICE) ?? "Check that the node can reach its storage.";
  return { kind: "Fault", cause: "Volume", message: `cannot mount a volume${detail(latest)}. ${advice}` };
}

export function readScaleUp(events: readonly EventObject[]): ScaleUp | undefined {
  const isYes = ({ reason = "" }: EventObject): boolean => SCALING_UP.includes(reason);
  const isNo = ({ reason = "", source }: EventObject): boolean =>
    NOT_SCALING_UP.includes(reason) ||
    (reason === "FailedScheduling" && KARPENTER.test(source?.component ?? ""));
  const latest = inOrder(events).findLast((event) => isYes(event) || isNo(event));
  if (!latest) return undefined;
  if (isYes(latest)) return "underWay";
  return events.some(isYes) ? "stalled" : "declined";
}

/** Their times are whole seconds. Their versions tell which was repeated last. */
function inOrder(events: readonly EventObject[]): EventObject[] {
  return events.toSorted((a, b) => compareVersions(a.metadata.resourceVersion, b.metadata.resourceVersion));
}
