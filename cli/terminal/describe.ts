/** Jobs in words and tables. */

import { formatCounters } from "../../api/counters.ts";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { describeReuse } from "../../api/reuse.ts";
import {
  type CurrentStep,
  describeStep,
  isFinished,
  type RoleProgress,
  type StepStatus,
} from "../../api/status.ts";
import { present } from "../../platform/assert.ts";
import { stageOf } from "../../platform/report/analysis.ts";
import { taskName } from "../../platform/task-names.ts";
import { duration, firstLine } from "../../ui/page/words.ts";

const MAX_FAILURES = 5;

export function jobTable(reports: readonly JobReport[], nowMs: number, isWide: boolean): string {
  const hasSteps = reports.some(({ step }) => step);
  const head = [
    "NAME",
    "PHASE",
    "MAP",
    "REDUCE",
    "AGE",
    ...(hasSteps ? ["STEP"] : []),
    ...(isWide ? ["OUTPUT", "MESSAGE"] : []),
  ];
  const rows = reports.map(({ name, phase, map, reduce, step, startedAtMs, output, message, failure }) => [
    name,
    phase,
    ...[map, reduce].map((role) => (role?.total ? `${role.percent}%` : "")),
    age(nowMs - startedAtMs),
    ...(hasSteps ? [stepText(step)] : []),
    ...(isWide ? [output, firstLine(failure?.message ?? message ?? "")] : []),
  ]);
  return table(head, rows);
}

function stepTable(steps: readonly StepStatus[], nowMs: number): string {
  const rows = steps.map(({ name, phase, rounds, startTime, completionTime }) => {
    const endMs = completionTime === undefined ? nowMs : Date.parse(completionTime);
    const took = startTime === undefined ? "" : duration(endMs - Date.parse(startTime));
    return [name, phase, String(rounds), took];
  });
  return table(["NAME", "PHASE", "ROUNDS", "DURATION"], rows);
}

export function table(head: readonly string[], rows: readonly string[][]): string {
  const widths = head.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, present(row[column], "a cell").length), title.length),
  );
  const line = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell.padEnd(present(widths[column], "a column's width")))
      .join("   ")
      .trimEnd();
  return [head, ...rows].map(line).join("\n");
}

export function describeJob(report: JobReport, nowMs: number): string {
  const { failure, counters } = report;
  const endMs = isFinished(report.phase) ? report.updatedAtMs : nowMs;
  const failed = report.attempts.filter(({ outcome }) => outcome === "failed");
  const fields: [string, string | undefined][] = [
    ["Name", report.name],
    ["Namespace", report.namespace],
    ["Phase", failure ? `${report.phase} (${failure.reason})` : report.phase],
    ["Message", failure?.message ?? report.message],
    ["Duration", duration(endMs - report.startedAtMs)],
    ["Timing", timingOf(report, endMs)],
    ["Input", report.inputs.join("\n")],
    ["Output", report.output],
    ["Steps", report.steps && stepTable(report.steps, endMs)],
    ["Step", stepText(report.step)],
    ["Map", progressText(report.map)],
    ["Reduce", progressText(report.reduce)],
    ["Reused", report.reuse?.map(describeReuse).join("\n")],
    [
      "Failures",
      failed
        .slice(-MAX_FAILURES)
        .map((each) => `${attemptTitle(each)}: ${firstLine(each.cause ?? "")}`)
        .join("\n"),
    ],
  ];
  return [
    ...fields.flatMap(([title, value]) => fieldLines(title, value)),
    ...(counters.length > 0 ? ["Counters:", ...formatCounters(counters)] : []),
    ...fieldLines("Warnings", report.warnings.join("\n")),
  ].join("\n");
}

/** On a cluster, a job has two starts. A report that lies with an output knows only of its planning. */
function timingOf({ submittedAtMs, startedAtMs }: JobReport, endMs: number): string | undefined {
  if (submittedAtMs === undefined) return undefined;
  if (submittedAtMs === startedAtMs) return "The duration counts from submission.";
  return `The duration counts from planning. From submission, it is ${duration(endMs - submittedAtMs)}.`;
}

export function fieldLines(title: string, value: string | undefined): string[] {
  return value ? [`${`${title}:`.padEnd(11)}${value.replaceAll("\n", "\n".padEnd(12))}`] : [];
}

function attemptTitle(attempt: AttemptRecord): string {
  return `${taskName(stageOf(attempt), attempt.task)} attempt ${attempt.number}`;
}

function stepText(step: CurrentStep | undefined): string {
  return step ? describeStep(step) : "";
}

function progressText(role: RoleProgress | undefined): string | undefined {
  if (!role?.total) return undefined;
  return `${role.percent}%, ${role.succeeded} of ${role.total} done, ${role.running} running, ${role.failed} failed attempts`;
}

/** As coarse as kubectl's. */
function age(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}
