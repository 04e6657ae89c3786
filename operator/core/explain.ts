/** What an active job does or waits for, in words. */

import { clip } from "../../api/limits.ts";
import { describeStep, type JobStatus } from "../../api/status.ts";
import type { JobState } from "../../platform/protocol/control.ts";
import { appMasterPod, reportedState } from "./current-appmaster.ts";
import type { Draft } from "./draft.ts";
import { appMasterWait, heldWait, starvedWait } from "./obstacles.ts";
import { waitForStorage } from "./outage.ts";
import { isNewFault, waitFor } from "./waiting.ts";

export function explain(draft: Draft): void {
  const state = reportedState(draft);
  if (!state) {
    awaitAppMaster(draft);
  } else if (state.storageWait) {
    waitForStorage(draft, state, state.storageWait);
  } else if (state.stage === "planning") {
    waitFor(draft, { kind: "Start", message: "The AppMaster is listing the input and planning the tasks." });
  } else if (state.starvedOf) {
    const wait = starvedWait(draft.facts, state, state.starvedOf);
    waitFor(draft, { ...wait, message: withStep(draft.status, wait.message) });
  } else {
    goOn(draft, state);
  }
}

function awaitAppMaster(draft: Draft): void {
  const { status, facts } = draft;
  const pod = appMasterPod(draft);
  const waitsForPods = status.waiting !== undefined && status.waiting.for !== "Storage";
  // A new leader has not heard from the AppMaster yet, which says nothing about the job.
  const seemsAtWork = pod?.state.is === "running" && status.phase !== "Starting" && !waitsForPods;
  if (!seemsAtWork) waitFor(draft, appMasterWait(facts, pod));
}

/** The job has pods to work with, though others may be held up. */
function goOn(draft: Draft, state: JobState): void {
  const { status, facts } = draft;
  const held = heldWait(facts, state);
  const doing =
    state.stage === "ready"
      ? `Committing to ${facts.job.spec.output.path}.`
      : withStep(status, state.doing ?? progressText(status));
  draft.stopWaiting();
  draft.runtime.fault = held?.fault;
  if (held && isNewFault(draft, held)) draft.tell("Warning", "PodCannotStart", held.message);
  status.message = clip(held ? `${doing} ${held.message}` : doing);
}

function withStep({ step }: JobStatus, text: string): string {
  return step ? `Step ${describeStep(step)}: ${text}` : text;
}

function progressText({ map, reduce }: JobStatus): string {
  if (!map) return "The tasks are starting.";
  const maps = `${map.succeeded} of ${map.total} maps`;
  return reduce?.total
    ? `${maps} and ${reduce.succeeded} of ${reduce.total} reducers are done.`
    : `${maps} are done.`;
}
