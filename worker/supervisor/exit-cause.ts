import { clip } from "../../api/limits.ts";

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
  const how = signal
    ? `crashed with ${signal}`
    : `exited with code ${code} before it was done. Does the module call process.exit?`;
  const said =
    stderrEnd.trim() &&
    `\n  its last words: ${clip(stderrEnd.trim().split("\n").slice(-5).join("\n"), 1000)}`;
  return `the attempt's process ${how}${said}`;
}

export function hangCause(role: string, timeoutMs: number): string {
  const advice = `If it is only slow, call ctx.progress() or raise ${role}.progressTimeoutSeconds.`;
  return `the attempt made no progress for ${timeoutMs / 1000} s. ${advice}`;
}
