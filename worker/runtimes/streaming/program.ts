/** Finding a command's program, and saying why it did not start or did not end well. */
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { codeOf, JobError, messageOf } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import { describeShortage, ownLauncher } from "../../../platform/shortage.ts";

const GREP_HINT =
  "grep exits with 1 when no line matches. To allow that, set streaming.ignoreExitStatus (stream.non.zero.exit.is.failure=false).";
const HEAD_BYTES = 512;

const SIGNALS_IN_WORDS: Record<string, string> = {
  SIGKILL: ", which is how the kernel ends a process that is out of memory",
  SIGSEGV: " (a segmentation fault)",
  SIGABRT: " (it aborted)",
  SIGPIPE: " (it wrote to a pipe that was closed)",
  SIGXFSZ: " (a disk is full)",
};
const CODES_IN_WORDS: Record<number, string> = {
  126: " (a program that it calls cannot be run)",
  127: " (a program that it calls was not found)",
};

/** The working folder comes before PATH. */
export function locate(program: string): string {
  if (headOf(program) === undefined) return program;
  // The kernel would look for an interpreter whose name ends in a CR.
  const hint = /^#!.*\r\n/.test(headOf(program) ?? "") ? windowsHint(program) : undefined;
  if (hint) throw new JobError("TaskFailed", `The command cannot start. ${hint}`);
  return resolve(program);
}

/** No other attempt would fare better. */
export function startFailure(field: string, [program = ""]: readonly string[], error: unknown): unknown {
  const refuse = (why: string): JobError => new JobError("TaskFailed", `The ${field} cannot start: ${why}`);
  if (codeOf(error) === "EACCES")
    return refuse(`${program} is not executable. Ship it in files, or name its interpreter.`);
  if (codeOf(error) === "E2BIG")
    return refuse("its arguments and variables are too long. Put them in a file.");
  if (codeOf(error) !== "ENOENT") {
    const cause = describeShortage(error, ownLauncher()) ?? messageOf(error);
    return new Error(`the ${field} did not start: ${cause}`);
  }
  const [, interpreter] = /^#!\s*(\S+)/.exec(headOf(program) ?? "") ?? [];
  if (interpreter)
    return refuse(
      `${interpreter}, which the first line of ${program} names, was not found. Correct it, or choose an image that has it.`,
    );
  return refuse(
    `the program ${program} was not found, in the working folder or on PATH. Ship it in files, or choose an image that has it.`,
  );
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

export function describeExit(field: string, argv: readonly string[], exit: Exit, stderrEnd: string): string {
  const said = stderrEnd
    ? `The end of its stderr:\n${stderrEnd.replace(/^/gm, "    ")}`
    : "It printed nothing on stderr.";
  const isGrep = exit.code === 1 && !stderrEnd && argv.some((word) => /grep\b/.test(word));
  const hints = isGrep ? [GREP_HINT] : windowsHintsFor(argv);
  return [`the ${field} \`${clip(argv.join(" "), 200)}\` ${inWords(exit)}. ${said}`, ...hints].join("\n  ");
}

function inWords({ code, signal }: Exit): string {
  if (signal) return `was killed by ${signal}${SIGNALS_IN_WORDS[signal] ?? ""}`;
  const [name] = Object.entries(constants.signals).find(([, number]) => number + 128 === code) ?? [];
  const byShell = name
    ? `, a shell's way to say that a program was killed by ${name}${SIGNALS_IN_WORDS[name] ?? ""}`
    : "";
  return `exited with code ${code}${CODES_IN_WORDS[code ?? 0] ?? byShell}`;
}

function windowsHintsFor(argv: readonly string[]): string[] {
  const scripts = argv.filter((word) => word === argv[0] || /\.(sh|bash|awk|sed)$/.test(word));
  return scripts.map(windowsHint).filter((hint) => hint !== undefined);
}

function windowsHint(path: string): string | undefined {
  const head = headOf(path) ?? "";
  if (head.includes("\0")) return undefined;
  if (head.includes("\r\n"))
    return `${path} has CRLF line ends, as files that are saved on Windows do. Save it with LF.`;
  return head.startsWith("\ufeff")
    ? `${path} starts with a byte order mark, which hides its #! line. Save it without one.`
    : undefined;
}

/** Undefined for what is not a file that can be read. */
function headOf(path: string): string | undefined {
  try {
    if (!statSync(path).isFile()) return undefined;
    const fd = openSync(path, "r");
    const head = Buffer.alloc(HEAD_BYTES);
    const count = readSync(fd, head);
    closeSync(fd);
    return head.toString("utf8", 0, count);
  } catch {
    return undefined;
  }
}
