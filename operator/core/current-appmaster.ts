/** What is known of the one AppMaster that may act for a job now. */
import { isActive } from "../../api/status.ts";
import { appMasterName } from "../../platform/pod-names.ts";
import type { JobState } from "../../platform/protocol/control.ts";
import type { Draft } from "./draft.ts";
import type { Job, Pod } from "./model.ts";

/** Its latest word. Without one, nothing about the job's workers is to change. */
export function reportedState({ facts, status }: Draft): JobState | undefined {
  const { heard } = facts;
  const { runtime } = status;
  if (!heard || !runtime) return undefined;
  const isCurrent = heard.epoch === runtime.epoch && heard.podUid === runtime.podUid;
  return isCurrent ? heard.state : undefined;
}

export function appMasterPod({ facts, runtime }: Draft): Pod | undefined {
  return facts.pods.find(({ role, epoch }) => role === "appmaster" && epoch === runtime.epoch);
}

/** The name of an AppMaster that the cache lacks. It must be read live before it is called lost. */
export function missingAppMaster({ status }: Job, pods: readonly Pod[]): string | undefined {
  const { runtime } = status;
  if (!isActive(status.phase) || runtime?.podUid === undefined) return undefined;
  return pods.some(({ uid }) => uid === runtime.podUid) ? undefined : appMasterName(runtime.epoch);
}
