import { messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { GroupConfig } from "../../platform/protocol/config.ts";
import { describeShortage, ownLauncher, tooManyOpenFiles } from "../../platform/shortage.ts";

const MORE_MEMORY = "Raise the role's resources.limits.memory, or keep less in memory.";

/** Puts into words why the process of an attempt ended without a result. */
export function exitCause(code: number | null, signal: string | null, stderrEnd: string): string {
  if (/heap out of memory|Array buffer allocation failed/.test(stderrEnd)) {
    return `the attempt ran out of memory. ${MORE_MEMORY}`;
  }
  if (signal === "SIGKILL") {
    return `the attempt was killed by SIGKILL, which is how the kernel ends a process that is out of memory. ${MORE_MEMORY}`;
  }
  if (signal === "SIGXFSZ") return "a disk is full: the attempt wrote a file larger than it may.";
  const [shortage] = /\bE[MN]FILE\b.{0,200}/.exec(stderrEnd) ?? [];
  if (shortage && code === 1) return tooManyOpenFiles(shortage, ownLauncher());
  const how = signal
    ? `crashed with ${signal}`
    : `exited with code ${code} before it was done. Does the module call process.exit?`;
  const said =
    stderrEnd.trim() &&
    `\n  its last words: ${clip(stderrEnd.trim().split("\n").slice(-5).join("\n"), 1000)}`;
  return `the attempt's process ${how}${said}`;
}

export function startCause(error: unknown): string {
  return `the attempt's process did not start: ${describeShortage(error, ownLauncher()) ?? messageOf(error)}`;
}

export function hangCause(role: Role, group: GroupConfig): string {
  const cause = `the attempt made no progress for ${group.progressTimeoutMs[role] / 1000} s.`;
  const field = `${role}.progressTimeoutSeconds`;
  if (!runsCommand(role, group)) return `${cause} If it is only slow, call ctx.progress() or raise ${field}.`;
  const report = `${group.streaming.reporterPrefix ?? "reporter:"}status:MESSAGE`;
  return `${cause} If the command is only slow, have it print ${report} on stderr now and then, or raise ${field} (mapreduce.task.timeout, in milliseconds).`;
}

function runsCommand(role: Role, { commands, code }: GroupConfig): boolean {
  // A module's map may stand beside a command that combines, and is then the likelier to be slow.
  const combinesAlone = role === "map" && commands.combine !== undefined && code.functions === undefined;
  return commands[role] !== undefined || combinesAlone;
}
