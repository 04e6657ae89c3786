import { isActive, isCommitting, isFinished } from "../../api/status.ts";
import { hearAppMaster, keepAppMaster } from "./appmaster.ts";
import { awaitDependencies, unmetDependenciesOf, watchDependencies } from "./dependencies.ts";
import { Draft } from "./draft.ts";
import { cleanUp, fail } from "./ending.ts";
import { explain } from "./explain.ts";
import { grantPods } from "./grants.ts";
import { enforceDeadline, requeue, startOrQueue, suspend } from "./lifecycle.ts";
import type { Decision, Facts } from "./model.ts";
import { APPMASTER_POOL, poolKey } from "./pod-pools.ts";

type Rule = (draft: Draft) => void;

/** What to do about one job, from how things stand. It is pure, and gives the same answer when asked twice. */
export function reconcile(facts: Facts): Decision {
  const draft = new Draft(facts);
  const { status } = draft;
  status.observedGeneration = facts.job.generation;
  const whileActive = (rule: Rule): void => {
    if (isActive(status.phase)) rule(draft);
  };
  // A commit that was allowed may already be visible, so nothing but its own end stops the job.
  const untilCommit = (rule: Rule): void => {
    if (!isFinished(status.phase) && !isCommitting(status)) rule(draft);
  };

  whileActive(hearAppMaster);
  untilCommit(refuseInvalid);
  untilCommit(obeyCancel);
  untilCommit(watchDependencies);
  if (isActive(status.phase) && isCommitting(status)) giveUpStuckCommit(draft);
  if (facts.job.spec.suspend) {
    untilCommit(suspend);
  } else if (unmetDependenciesOf(facts.job).length > 0) {
    untilCommit(awaitDependencies);
  } else {
    untilCommit(enforceDeadline);
    untilCommit(obeyAdmission);
  }
  whileActive(keepAppMaster);
  whileActive(explain);
  whileActive(grantPods);
  if (!isActive(status.phase)) cleanUp(draft);
  return draft.decision;
}

function refuseInvalid(draft: Draft): void {
  const { problem, refusals } = draft.facts;
  const message = problem ?? [...refusals.values()].find(({ kind }) => kind === "Invalid")?.message;
  if (message !== undefined) fail(draft, { reason: "InvalidSpec", message });
}

function obeyCancel(draft: Draft): void {
  if (!draft.facts.job.isCancelled) return;
  fail(draft, { reason: "Cancelled", message: "It was cancelled, and has committed nothing." });
}

/** A commit goes on whatever a newer release thinks of the spec, unless it cannot go on at all. */
function giveUpStuckCommit(draft: Draft): void {
  const { job, refusals } = draft.facts;
  const refusal = refusals.get(poolKey(APPMASTER_POOL));
  if (refusal?.kind === "Invalid") {
    fail(draft, { reason: "InvalidSpec", message: refusal.message });
  } else if (job.isCancelled && draft.status.waiting?.for === "Storage") {
    fail(draft, { reason: "Cancelled", message: "It was cancelled while it waited for its storage." });
  }
}

function obeyAdmission(draft: Draft): void {
  const { admission } = draft.facts;
  if (!isActive(draft.status.phase)) startOrQueue(draft);
  else if (admission.is === "yield") requeue(draft, admission);
}
