/** Listening to a job's AppMaster, and seeing to it that there is exactly one. */
import { nestCounters } from "../../api/counters.ts";
import { MAX_APPMASTER_LOSSES, SILENCE_MS } from "../../api/limits.ts";
import { isActive, type Runtime } from "../../api/status.ts";
import { appMasterName } from "../../platform/pod-names.ts";
import type { JobState, Progress } from "../../platform/protocol/control.ts";
import type { Draft } from "./draft.ts";
import { fail, isCommitting, succeed } from "./lifecycle.ts";
import type { Job, Pod } from "./model.ts";
import { stateOf } from "./pod-view.ts";

/** The current AppMaster's latest word. Without one, nothing about the job's workers is to change. */
export function reportedState({ facts, status }: Draft): JobState | undefined {
  const report = facts.heard?.report;
  const { runtime } = status;
  return report && report.epoch === runtime?.epoch && report.podUid === runtime.podUid
    ? report.state
    : undefined;
}

export function appMasterPod({ facts, status }: Draft): Pod | undefined {
  return facts.pods.find(({ role, epoch }) => role === "appmaster" && epoch === status.runtime?.epoch);
}

/** The slot of an AppMaster that the cache lacks. It must be read live before it is called lost. */
export function missingAppMaster({ status }: Job, pods: readonly Pod[]): string | undefined {
  const { runtime } = status;
  if (!isActive(status.phase) || runtime?.podUid === undefined) return undefined;
  return pods.some(({ uid }) => uid === runtime.podUid) ? undefined : appMasterName(runtime.epoch);
}

export function hearAppMaster(draft: Draft): void {
  const state = reportedState(draft);
  const { status } = draft;
  if (!state || !status.runtime) return;
  if (state.progress) copyProgress(draft, state.progress);
  if (state.stage === "succeeded") {
    succeed(draft);
  } else if (state.stage === "failed") {
    fail(draft, state.failure ?? { reason: "Failed", message: "The AppMaster gave no cause." });
  } else if (state.stage === "ready" && (!draft.facts.job.spec.suspend || isCommitting(status))) {
    status.phase = "Committing";
    status.runtime.commitEpoch = status.runtime.epoch;
  } else if (status.phase === "Starting" && state.stage === "running" && state.starvedOf === undefined) {
    status.phase = "Running";
  }
}

function copyProgress(draft: Draft, progress: Progress): void {
  const { map, reduce, counters, warnings, lastFailure, durations } = progress;
  const { status } = draft;
  if (status.runtime && durations?.length) status.runtime.durations = durations;
  for (const warning of warnings) {
    if (!status.warnings?.includes(warning)) draft.tell("Warning", "Suspicious", warning);
  }
  if (lastFailure && lastFailure !== status.lastFailure) draft.tell("Warning", "AttemptFailed", lastFailure);
  status.map = map;
  status.reduce = reduce;
  status.counters = nestCounters(counters);
  status.warnings = warnings.length > 0 ? warnings : undefined;
  status.lastFailure = lastFailure ?? status.lastFailure;
}

export function keepAppMaster(draft: Draft): void {
  const { runtime } = draft.status;
  if (!runtime) return;
  const pod = appMasterPod(draft);
  // An AppMaster is answered only once its uid is stored, so two pods of one name can never both act.
  runtime.podUid ??= pod?.uid;
  const loss = runtime.podUid === undefined ? undefined : lossOf(draft, runtime, pod);
  if (loss !== undefined) replace(draft, runtime, loss);
}

function lossOf(draft: Draft, runtime: Runtime, pod: Pod | undefined): string | undefined {
  if (!pod || pod.uid !== runtime.podUid) return "was deleted";
  const state = stateOf(draft, pod);
  if ("reason" in state) return state.reason;
  const { heard, leaderSinceMs } = draft.facts;
  const heardAtMs = reportedState(draft) && heard?.heardAtMs;
  if (heardAtMs === undefined && state.is !== "running") return undefined;
  const silentSinceMs = Math.max(heardAtMs ?? pod.seenAtMs, leaderSinceMs);
  return draft.isDue(silentSinceMs + SILENCE_MS) ? `was silent for ${SILENCE_MS / 1000} s` : undefined;
}

function replace(draft: Draft, runtime: Runtime, loss: string): void {
  if (++runtime.losses <= MAX_APPMASTER_LOSSES) {
    runtime.epoch++;
    runtime.podUid = undefined;
    draft.tell("Warning", "AppMasterLost", `The AppMaster ${loss}. A new one takes over.`);
    return;
  }
  const advice = isCommitting(draft.status)
    ? "Its commit may have begun. If so, the next job with this output finishes it."
    : "Check the nodes, and that the job's pods can reach the operator.";
  const message = `${runtime.losses} AppMasters were lost. The last one ${loss}. ${advice}`;
  fail(draft, { reason: "TooManyLosses", message });
}
