import { isActive, isFinished } from "../../api/status.ts";
import { hearAppMaster, keepAppMaster } from "./appmaster.ts";
import { Draft } from "./draft.ts";
import { grantPods } from "./grants.ts";
import { cleanUp, enforceDeadline, fail, isCommitting, queue, requeue, suspend } from "./lifecycle.ts";
import type { Decision, Facts } from "./model.ts";
import { explain } from "./waiting.ts";

/** What to do about one job, from how things stand. It is pure, and gives the same answer when asked twice. */
export function reconcile(facts: Facts): Decision {
  const draft = new Draft(facts);
  const { status } = draft;
  status.observedGeneration = facts.job.generation;
  const whileActive = (step: (draft: Draft) => void): void => {
    if (isActive(status.phase)) step(draft);
  };

  whileActive(hearAppMaster);
  if (!isFinished(status.phase)) refuseInvalid(draft);
  // A commit that was allowed may already be visible, so nothing but its own end stops the job.
  if (!isFinished(status.phase) && !isCommitting(status)) interruptOrStart(draft);
  whileActive(keepAppMaster);
  whileActive(explain);
  whileActive(grantPods);
  if (!isActive(status.phase)) cleanUp(draft);
  return draft.decision;
}

function refuseInvalid(draft: Draft): void {
  const { problem, refusals } = draft.facts;
  const message = problem ?? Object.values(refusals).find(({ kind }) => kind === "Invalid")?.message;
  if (message !== undefined) fail(draft, { reason: "InvalidSpec", message });
}

function interruptOrStart(draft: Draft): void {
  const { job, turn } = draft.facts;
  if (job.isCancelled)
    fail(draft, { reason: "Cancelled", message: "It was cancelled, and has committed nothing." });
  else if (job.spec.suspend) suspend(draft);
  else if (enforceDeadline(draft)) return;
  else if (!isActive(draft.status.phase)) queue(draft);
  else if (turn.is === "yield") requeue(draft, turn);
}
