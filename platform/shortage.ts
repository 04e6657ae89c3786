/** What is said when the machine runs out of disk or of file descriptors. */
import { codeOf, messageOf } from "../api/job-error.ts";

const FULL_DISK = ["ENOSPC", "EDQUOT", "EFBIG"];
const NO_DESCRIPTORS = ["EMFILE", "ENFILE"];

/** Where a process runs, which decides what its user can do about a shortage. */
export type Launcher = "operator" | "local";

const MORE_DISK: Record<Launcher, string> = {
  operator: "Raise scratch.size, or make room on the output's volume.",
  local: "Set TMPDIR to a folder with more room, or make room on the output's disk.",
};
const MORE_DESCRIPTORS: Record<Launcher, string> = {
  operator: "Close the files and connections that the code opens, or lower map.concurrency.",
  local: "Raise the limit, as with `ulimit -n 4096`, or run fewer workers and keep fewer files open.",
};

/** The cause and the next step, or undefined for any other error. */
export function describeShortage(error: unknown, launcher: Launcher): string | undefined {
  const code = codeOf(error) ?? "";
  if (FULL_DISK.includes(code)) return `a disk is full (${messageOf(error)}). ${MORE_DISK[launcher]}`;
  return NO_DESCRIPTORS.includes(code) ? tooManyOpenFiles(messageOf(error), launcher) : undefined;
}

export function tooManyOpenFiles(detail: string, launcher: Launcher): string {
  return `too many files are open (${detail}). ${MORE_DESCRIPTORS[launcher]}`;
}

/** For a message that quotes the system's error, such as one about a file that could not be read. */
export function withDescriptorAdvice(message: string, launcher: Launcher): string {
  const advice = MORE_DESCRIPTORS[launcher];
  const isShortage = NO_DESCRIPTORS.some((code) => message.includes(`${code}: `));
  return isShortage && !message.includes(advice) ? `${message}\n${advice}` : message;
}

/** A worker's children inherit the variable. The command has none, and runs on its user's machine. */
export function ownLauncher(): Launcher {
  return process.env.MAPREDUCE_LAUNCHER === "operator" ? "operator" : "local";
}
