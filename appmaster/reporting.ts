/** Makes a job's reports, and keeps the full one with the output. */
import { setTimeout as sleep } from "node:timers/promises";
import { type JobFailure, messageOf } from "../api/job-error.ts";
import { clip } from "../api/limits.ts";
import type { Role } from "../api/names.ts";
import { type AttemptRecord, type JobReport, REPORT_FILE } from "../api/report.ts";
import type { JobSpec } from "../api/spec.ts";
import { isFinished, type Phase } from "../api/status.ts";
import type { Logger } from "../platform/log.ts";
import type { Progress } from "../platform/protocol/control.ts";
import { isOrdinary, isSlow, spreadOf, workMs } from "../platform/report/analysis.ts";
import { stopped } from "../platform/report/with-status.ts";
import type { Chronicle } from "./core/history.ts";
import type { Output } from "./output/layout.ts";
import { type Plan, workOf } from "./planning/plan.ts";

/** The job's end waits no longer than this for its report. */
const WRITE_MS = 20_000;
const MAX_ATTEMPTS_WITH_INPUT = 1000;
const INPUT_CHARS = 300;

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
  /** Without it, the attempts are a survey's. */
  plan: Plan | undefined;
}

export function makeReport(facts: ReportFacts): JobReport {
  const { name, uid, spec, phase, failure, startedAtMs, progress, chronicle, plan } = facts;
  const all = chronicle?.attempts ?? [];
  const succeeded = (role: Role): AttemptRecord[] =>
    all.filter((attempt) => attempt.role === role && attempt.outcome === "succeeded");
  const [maps, reducers] = [succeeded("map"), chronicle?.reducers ?? []];
  const spreads = {
    mapMs: spreadOf(maps.map(workMs)),
    reduceMs: spreadOf(succeeded("reduce").map(workMs)),
    mapBytes: spreadOf(maps.map(({ bytes = 0 }) => bytes)),
    reduceBytes: spreadOf(reducers.map(([, bytes]) => bytes)),
  };
  // Most records are shared and not copied, since there may be a million.
  const attempts = all.map((record) => {
    let attempt = isFinished(phase) ? stopped(record) : record;
    if (isSlow(attempt, spreads[`${attempt.role}Ms`])) attempt = { ...attempt, isStraggler: true };
    const showsInput =
      attempt.role === "map" && (all.length <= MAX_ATTEMPTS_WITH_INPUT || !isOrdinary(attempt));
    return plan && showsInput ? { ...attempt, input: describeInput(plan, attempt.task) } : attempt;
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
    counters: progress?.counters ?? [],
    warnings: progress?.warnings ?? [],
    attempts,
    reducers,
    spreads,
    omitted: { logs: chronicle?.lostLogs || undefined },
  };
}

function describeInput(plan: Plan, map: number): string {
  const { pieces, split } = workOf(plan, map);
  const [first] = pieces;
  if (!first) return clip(JSON.stringify(split) ?? "", INPUT_CHARS);
  const range = first.end - first.start < first.sizeBytes ? `, bytes ${first.start} to ${first.end}` : "";
  const more = pieces.length > 1 ? `, and ${pieces.length - 1} more` : "";
  return `${clip(first.path, INPUT_CHARS)}${range}${more}`;
}

/** Never throws: a job is not failed for its report. Only the AppMaster that committed replaces another's. */
export async function saveReport(output: Output, report: JobReport, log: Logger): Promise<void> {
  // Until a task has run, nothing has shown that the output is this job's to write to.
  if (report.failure && (report.attempts.length === 0 || report.failure.reason === "InvalidOutput")) return;
  const { storage } = output;
  const write = async (): Promise<void> => {
    await storage.makeFolder(output.history(report.uid));
    const how = report.phase === "Succeeded" && report.attempts.length > 0 ? "write" : "create";
    await storage[how](output.history(report.uid, REPORT_FILE), JSON.stringify(report));
  };
  const written = write().catch((error: unknown) => {
    log.warn({ cause: messageOf(error) }, "could not write the job's report");
  });
  await Promise.race([written, sleep(WRITE_MS, undefined, { ref: false })]);
}
