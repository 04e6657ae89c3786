/** Makes a job's reports. */
import type { JobFailure } from "../api/job-error.ts";
import type { Role } from "../api/names.ts";
import type { AttemptRecord, JobReport } from "../api/report.ts";
import type { JobSpec } from "../api/spec.ts";
import { isFinished, type Phase, type StepStatus } from "../api/status.ts";
import type { Progress } from "../platform/protocol/control.ts";
import {
  isOrdinary,
  markIfSlow,
  spreadOf,
  successesByStage,
  usualTimes,
} from "../platform/report/analysis.ts";
import { findSkew } from "../platform/report/skew.ts";
import { stopped } from "../platform/report/with-status.ts";
import { stageId } from "../platform/task-names.ts";
import type { Chronicle } from "./core/chronicle.ts";
import type { Entry } from "./core/state/history.ts";

/** With more attempts than this, only those that stand out name their input. It also bounds the files after the first. */
const MAX_INPUTS = 10_000;

export interface ReportFacts {
  name: string;
  uid: string;
  spec: JobSpec;
  phase: Phase;
  /** What the job does, where its tasks' progress would not show it. */
  message?: string | undefined;
  failure?: JobFailure;
  startedAtMs: number;
  nowMs: number;
  progress: Progress | undefined;
  chronicle: Chronicle | undefined;
}

export function makeReport(facts: ReportFacts): JobReport {
  const { name, uid, spec, phase, failure, startedAtMs, progress, chronicle } = facts;
  const all = chronicle?.attempts ?? [];
  const reducers = chronicle?.reducers ?? [];
  // The few attempts that are left of a round are no measure of it.
  const comparable = all.filter((attempt) => !chronicle?.remnants.has(attempt));
  const succeeded = successesByStage(comparable);
  const usualMs = usualTimes(succeeded);
  const current = (kind: Role): string =>
    stageId({ step: progress?.step?.name, round: progress?.step?.round, kind });
  const spreads = {
    mapMs: usualMs.get(current("map")),
    reduceMs: usualMs.get(current("reduce")),
    mapBytes: spreadOf(succeeded.get(current("map"))?.map(({ bytes = 0 }) => bytes) ?? []),
    reduceBytes: spreadOf(reducers.map(([, bytes]) => bytes)),
  };
  // Most records are shared and not copied, since there may be a million.
  const marked = all.map((entry) => {
    const record = entry.hotKeys ? withoutHotKeys(entry) : entry;
    return markIfSlow(isFinished(phase) ? stopped(record) : record, usualMs);
  });
  const attempts = chronicle ? withInputs(marked, chronicle) : marked;
  const progressOf = (role: Role): JobReport[Role] =>
    progress && (isFinished(phase) ? { ...progress[role], running: 0 } : progress[role]);
  return {
    version: 1,
    name,
    uid,
    inputs: spec.input.map(({ path }) => path),
    output: spec.output.path,
    phase,
    message: facts.message,
    failure,
    startedAtMs,
    updatedAtMs: facts.nowMs,
    map: progressOf("map"),
    reduce: progressOf("reduce"),
    steps: phase === "Failed" ? progress?.steps?.map(cutShort) : progress?.steps,
    step: progress?.step,
    loops: chronicle?.loops.length ? chronicle.loops : undefined,
    counters: progress?.counters ?? [],
    reuse: progress?.reuse,
    warnings: progress?.warnings ?? [],
    attempts,
    reducers,
    skew: findSkew(comparable),
    spreads,
    omitted: { logs: chronicle?.omitted.logs || undefined },
    omittedFromLoops: chronicle?.omitted.loopAttempts || undefined,
  };
}

function withoutHotKeys({ hotKeys: _, ...attempt }: Entry): AttemptRecord {
  return attempt;
}

function withInputs(attempts: readonly AttemptRecord[], chronicle: Chronicle): AttemptRecord[] {
  let room = MAX_INPUTS;
  return attempts.map((attempt) => {
    if (attempt.role !== "map" || (attempts.length > MAX_INPUTS && isOrdinary(attempt))) return attempt;
    const others = room > 0 ? chronicle.otherInputsOf(attempt).slice(0, room) : [];
    room -= others.length;
    return {
      ...attempt,
      input: chronicle.inputOf(attempt),
      otherInputs: others.length > 0 ? others : undefined,
    };
  });
}

function cutShort(step: StepStatus): StepStatus {
  return step.phase === "Running" ? { ...step, phase: "Failed" } : step;
}
