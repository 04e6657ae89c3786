/** Jobs in words and tables. */
import { formatCounters } from "../../api/counters.ts";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { isFinished, type RoleProgress } from "../../api/status.ts";
import { duration } from "../../ui/page/words.ts";

const MAX_FAILURES = 5;

export function jobTable(reports: readonly JobReport[], nowMs: number, isWide: boolean): string {
  const head = ["NAME", "PHASE", "MAP", "REDUCE", "AGE", ...(isWide ? ["OUTPUT", "MESSAGE"] : [])];
  const rows = reports.map(({ name, phase, map, reduce, startedAtMs, output, message, failure }) => [
    name,
    phase,
    ...[map, reduce].map((role) => (role?.total ? `${role.percent}%` : "")),
    age(nowMs - startedAtMs),
    ...(isWide ? [output, (failure?.message ?? message ?? "").replace(/\n.*/s, "")] : []),
  ]);
  const widths = head.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("   ")
      .trimEnd();
  return [head, ...rows].map(line).join("\n");
}

export function describeJob(report: JobReport, nowMs: number): string {
  const { failure, counters } = report;
  const failed = report.attempts.filter(({ outcome }) => outcome === "failed");
  const fields: [string, string | undefined][] = [
    ["Name", report.name],
    ["Namespace", report.namespace],
    ["Phase", failure ? `${report.phase} (${failure.reason})` : report.phase],
    ["Message", failure?.message ?? report.message],
    ["Duration", duration((isFinished(report.phase) ? report.updatedAtMs : nowMs) - report.startedAtMs)],
    ["Input", report.inputs.join("\n")],
    ["Output", report.output],
    ["Map", progressText(report.map)],
    ["Reduce", progressText(report.reduce)],
    ["Warnings", report.warnings.join("\n")],
    [
      "Failures",
      failed
        .slice(-MAX_FAILURES)
        .map((each) => `${attemptTitle(each)}: ${each.cause?.replace(/\n.*/s, "")}`)
        .join("\n"),
    ],
  ];
  const lines = fields.flatMap(([title, value]) =>
    value ? `${`${title}:`.padEnd(11)}${value.replaceAll("\n", "\n".padEnd(12))}` : [],
  );
  return [...lines, ...(counters.length > 0 ? ["Counters:", ...formatCounters(counters)] : [])].join("\n");
}

export function attemptTitle({ role, task, number }: AttemptRecord): string {
  return `${role}-${task} attempt ${number}`;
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
