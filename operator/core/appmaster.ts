/** Listening to a job's AppMaster, and seeing to it that there is exactly one. */
import { MAX_APPMASTER_LOSSES, SILENCE_MS } from "../../api/limits.ts";
import { isCommitting } from "../../api/status.ts";
import { appMasterPod, reportedState } from "./current-appmaster.ts";
import type { Draft } from "./draft.ts";
import { fail, succeed } from "./ending.ts";
import type { Pod } from "./model.ts";
import { stateOf } from "./pod-view.ts";
import { copyProgress } from "./progress.ts";

export function hearAppMaster(draft: Draft): void {
  const state = reportedState(draft);
  if (!state) return;
  const { status, runtime, facts } = draft;
  if (state.progress) copyProgress(draft, state.progress);
  const mayCommit = !facts.job.spec.suspend || isCommitting(status);
  const isAtWork = state.stage === "running" && state.starvedOf === undefined;
  if (state.stage === "succeeded") {
    succeed(draft);
  } else if (state.stage === "failed") {
    fail(
      draft,
      state.failure ?? { reason: "Failed", message: "The AppMaster gave no cause." },
      state.hasNoCommit,
    );
  } else if (state.stage === "ready" && mayCommit) {
    status.phase = "Committing";
    runtime.commitEpoch = runtime.epoch;
  } else if (status.phase === "Starting" && isAtWork) {
    status.phase = "Running";
  }
}

export function keepAppMaster(draft: Draft): void {
  const { runtime } = draft;
  const pod = appMasterPod(draft);
  // An AppMaster is answered only once its uid is stored, so two pods of one name can never both act.
  runtime.podUid ??= pod?.uid;
  if (runtime.podUid === undefined) return;
  const loss = lossOf(draft, pod);
  if (loss === undefined) return;
  const isAnnounced = pod?.uid === runtime.podUid && "reason" in pod.state && pod.state.isAnnounced;
  if (!isAnnounced) runtime.losses++;
  replace(draft, loss);
}

function lossOf(draft: Draft, pod: Pod | undefined): string | undefined {
  if (!pod || pod.uid !== draft.runtime.podUid) return "was deleted";
  const state = stateOf(draft, pod);
  if ("reason" in state) return state.reason;
  const { heard, leaderSinceMs } = draft.facts;
  const heardAtMs = reportedState(draft) && heard?.heardAtMs;
  if (heardAtMs === undefined && state.is !== "running") return undefined;
  const silentSinceMs = Math.max(heardAtMs ?? pod.seenAtMs, leaderSinceMs);
  return draft.isDue(silentSinceMs + SILENCE_MS) ? `was silent for ${SILENCE_MS / 1000} s` : undefined;
}

function replace(draft: Draft, loss: string): void {
  const { runtime } = draft;
  if (runtime.losses - (runtime.lossesOutlived ?? 0) > MAX_APPMASTER_LOSSES) {
    const message = `${runtime.losses} AppMasters were lost. The last one ${loss}.${adviceOnLosses(draft)}`;
    fail(draft, { reason: "TooManyLosses", message });
    return;
  }
  runtime.epoch++;
  runtime.podUid = undefined;
  draft.tell("Warning", "AppMasterLost", `The AppMaster ${loss}. A new one takes over.`);
}

function adviceOnLosses({ facts }: Draft): string {
  return facts.policy.machine ? "" : " Check the nodes, and that the job's pods can reach the operator.";
}
