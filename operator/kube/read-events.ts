/** What a pod's Events say that its status does not. A volume that cannot be mounted shows nowhere else. */
import type { Obstacle } from "../core/model.ts";
import { type Advice, adviceOn, detail, MISSING_ADVICE } from "./read-pod.ts";

export interface EventObject {
  metadata: { resourceVersion: string };
  reason?: string;
  message?: string;
}

const VOLUME_FAULTS = ["FailedMount", "FailedAttachVolume", "FailedMapVolume"];
const NODE_FAULTS = ["FailedCreatePodSandBox", "FailedCreatePodContainer", "NetworkNotReady"];
/** The node reports these only once the volumes and the network are in place. */
const HEADWAY = ["Pulling", "Pulled", "Created", "Started"];
/** A busy node says this of Secrets and ConfigMaps that are there. */
const PASSING = /failed to sync \w+ cache/;

const VOLUME_ADVICE: Advice = [
  ...MISSING_ADVICE,
  [/Multi-Attach/, "A job's pods run on several nodes, so use a ReadWriteMany claim."],
];

export function readEvents(events: readonly EventObject[]): Obstacle | undefined {
  if (events.some(({ reason = "" }) => HEADWAY.includes(reason))) return undefined;
  // Their times are whole seconds. Their versions tell which was repeated last.
  const latest = events
    .toSorted((a, b) => Number(a.metadata.resourceVersion) - Number(b.metadata.resourceVersion))
    .findLast(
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
