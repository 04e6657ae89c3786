/** Makes a job's reports, and keeps the full one with the output. */
import { type JobFailure, messageOf } from "../api/job-error.ts";
import type { Role } from "../api/names.ts";
import { type AttemptRecord, type JobReport, REPORT_FILE, type Spread } from "../api/report.ts";
import type { JobSpec } from "../api/spec.ts";
import { isFinished, type Phase, type StepStatus } from "../api/status.ts";
import { atMost, type Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Progress } from "../platform/protocol/control.ts";
import { isOrdinary, isSlow, spreadOf, workMs } from "../platform/report/analysis.ts";
import { stopped } from "../platform/report/with-status.ts";
import { stageId } from "../platform/task-names.ts";
import { type Chronicle, stageOf } from "./core/chronicle.ts";
import type { Output } from "./output/layout.ts";

/** The job's end waits no longer than this for its report. */
const WRITE_MS = 20_000;
const MAX_ATTEMPTS_WITH_INPUT = 1000;

export interface ReportFacts {
  name: string;
  uid: string;
  spec: JobSpec;
  phase: Phase;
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
  const succeeded = successesByStage(all);
  // An attempt is slow only next to the others of its own stage.
  const usualMs = new Map<string, Spread | undefined>();
  for (const [stage, attempts] of succeeded) usualMs.set(stage, spreadOf(attempts.map(workMs)));
  const current = (kind: Role): string =>
    stageId({ step: progress?.step?.name, round: progress?.step?.round, kind });
  const spreads = {
    mapMs: usualMs.get(current("map")),
    reduceMs: usualMs.get(current("reduce")),
    mapBytes: spreadOf(succeeded.get(current("map"))?.map(({ bytes = 0 }) => bytes) ?? []),
    reduceBytes: spreadOf(reducers.map(([, bytes]) => bytes)),
  };
  // Most records are shared and not copied, since there may be a million.
  const attempts = all.map((record) => {
    let attempt = isFinished(phase) ? stopped(record) : record;
    if (!attempt.isRestore && isSlow(attempt, usualMs.get(stageOf(attempt))))
      attempt = { ...attempt, isStraggler: true };
    const showsInput =
      attempt.role === "map" && (all.length <= MAX_ATTEMPTS_WITH_INPUT || !isOrdinary(attempt));
    return showsInput ? { ...attempt, input: chronicle?.inputOf(attempt) } : attempt;
  });
  const progressOf = (role: Role): JobReport[Role] =>
    progress && (isFinished(phase) ? { ...progress[role], running: 0 } : progress[role]);
  return {
    version: 1,
    name,
    uid,
    inputs: spec.input.map(({ path }) => path),
    output: spec.output.path,
    phase,
    failure,
    startedAtMs,
    updatedAtMs: facts.nowMs,
    map: progressOf("map"),
    reduce: progressOf("reduce"),
    steps: phase === "Failed" ? progress?.steps?.map(cutShort) : progress?.steps,
    step: progress?.step,
    counters: progress?.counters ?? [],
    reuse: progress?.reuse,
    warnings: progress?.warnings ?? [],
    attempts,
    reducers,
    spreads,
    omitted: {
      attempts: chronicle?.omitted.attempts || undefined,
      logs: chronicle?.omitted.logs || undefined,
    },
  };
}

function successesByStage(all: readonly AttemptRecord[]): Map<string, AttemptRecord[]> {
  const byStage = new Map<string, AttemptRecord[]>();
  for (const attempt of all.filter(({ outcome, isRestore }) => outcome === "succeeded" && !isRestore)) {
    const stage = stageOf(attempt);
    const peers = byStage.get(stage) ?? [];
    peers.push(attempt);
    byStage.set(stage, peers);
  }
  return byStage;
}

function cutShort(step: StepStatus): StepStatus {
  return step.phase === "Running" ? { ...step, phase: "Failed" } : step;
}

/** Never throws: a job is not failed for its report. Only the AppMaster that committed replaces another's. */
export async function saveReport(
  output: Output,
  report: JobReport,
  { clock, log }: { clock: Clock; log: Log },
): Promise<void> {
  // Until a task has run, nothing has shown that the output is this job's to write to.
  if (report.failure && (report.attempts.length === 0 || report.failure.reason === "InvalidOutput")) return;
  const { storage } = output;
  const write = async (): Promise<void> => {
    await storage.makeFolder(output.history(report.uid));
    const how = report.phase === "Succeeded" && report.attempts.length > 0 ? "write" : "create";
    await storage[how](output.history(report.uid, REPORT_FILE), JSON.stringify(report));
  };
  await atMost(clock, WRITE_MS, write()).catch((error: unknown) =>
    log.warn({ cause: messageOf(error) }, "could not write the job's report"),
  );
}
