/** Copies an AppMaster's progress into the status, and tells of what is new in it. */
import { nestCounters } from "../../api/counters.ts";
import type { DurationRow, Runtime, StepStatus } from "../../api/status.ts";
import type { Progress } from "../../platform/protocol/control.ts";
import type { Draft } from "./draft.ts";

export function copyProgress(draft: Draft, progress: Progress): void {
  const { map, reduce, steps, step, counters, warnings, lastFailure, durations } = progress;
  const { status } = draft;
  if (draft.facts.job.spec.checkpoint) outliveLosses(draft.runtime, durations);
  if (durations?.length) draft.runtime.durations = durations;
  for (const warning of warnings) {
    if (!status.warnings?.includes(warning)) draft.tell("Warning", "Suspicious", warning);
  }
  if (lastFailure && lastFailure !== status.lastFailure) draft.tell("Warning", "AttemptFailed", lastFailure);
  steps?.forEach((next, index) => void tellOfStep(draft, status.steps?.[index], next));
  status.map = map;
  status.reduce = reduce;
  status.steps = steps ?? status.steps;
  status.step = step ?? status.step;
  status.counters = nestCounters(counters);
  status.reuse = progress.reuse;
  status.warnings = warnings.length > 0 ? warnings : undefined;
  status.lastFailure = lastFailure ?? status.lastFailure;
}

/** Finished work is safe in the checkpoint, so only the losses since the job last got on count towards its end. */
function outliveLosses(runtime: Runtime, durations: readonly DurationRow[] | undefined): void {
  const attemptsIn = (rows: readonly DurationRow[] = []): number =>
    rows.reduce((sum, { count }) => sum + count, 0);
  if (runtime.losses > 0 && attemptsIn(durations) > attemptsIn(runtime.durations))
    runtime.lossesOutlived = runtime.losses;
}

/** A step gets one Event as it first begins and one as it succeeds, however many rounds lie between. */
function tellOfStep(draft: Draft, before: StepStatus | undefined, { name, phase, rounds }: StepStatus): void {
  const hadBegun = before !== undefined && before.rounds > 0;
  if (rounds > 0 && !hadBegun) draft.tell("Normal", "StepStarted", `The step ${name} has started.`);
  if (phase !== "Succeeded" || before?.phase === "Succeeded") return;
  const after = rounds > 1 ? ` after ${rounds} rounds` : "";
  draft.tell("Normal", "StepSucceeded", `The step ${name} has succeeded${after}.`);
}
