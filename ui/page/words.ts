import type { AttemptRecord } from "../../api/report.ts";
import type { CurrentStep } from "../../api/status.ts";
import { stageOf } from "../../platform/report/analysis.ts";

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
/** Below this, six decimal places would leave a number few of its digits, or none. */
const TINY = 0.001;

export function number(value: number): string {
  if (value === 0 || Math.abs(value) >= TINY) return NUMBERS.format(value);
  return Number(value.toPrecision(6)).toExponential();
}

export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

export function bytes(value: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), UNITS.length - 1);
  const scaled = value / 1024 ** power;
  return `${Number(scaled.toFixed(scaled < 100 ? 1 : 0))} ${UNITS[power]}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(Math.round(ms), 0)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return withRest(`${minutes} min`, seconds % 60, "s");
  return withRest(`${Math.floor(minutes / 60)} h`, minutes % 60, "min");
}

function withRest(whole: string, rest: number, unit: string): string {
  return rest ? `${whole} ${rest} ${unit}` : whole;
}

/** Enough of a uid to tell runs of one name apart. */
export function runName(uid: string): string {
  return uid.slice(0, 8);
}

export function time(atMs: number): string {
  return new Date(atMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function taskTitle(attempt: AttemptRecord): string {
  return `${stageOf(attempt)} ${attempt.task}`;
}

export function attemptName(attempt: AttemptRecord): string {
  return `${taskTitle(attempt)}, attempt ${attempt.number}`;
}

/** The words of `describeStep`, which the page cannot import without bundling the schemas. */
export function stepTitle({ name, round }: CurrentStep): string {
  return round === undefined ? name : `${name}, round ${round}`;
}

/** The title of figures that, in a job that has steps, describe only the current one. */
export function ofStep(title: string, step: CurrentStep | undefined): string {
  return step ? `${title} of ${stepTitle(step)}` : title;
}

export function isRetry({ number: serial, isBackup }: AttemptRecord): boolean {
  return serial > 0 && !isBackup;
}

/** Older reports also mark a slow backup. */
export function isStraggler(attempt: AttemptRecord): boolean {
  return attempt.isStraggler === true && !attempt.isBackup;
}

export function marksOf(attempt: AttemptRecord): ("retry" | "backup" | "straggler" | "restore")[] {
  const marks = [
    isRetry(attempt) && "retry",
    attempt.isBackup && "backup",
    isStraggler(attempt) && "straggler",
    attempt.isRestore && "restore",
  ] as const;
  return marks.filter((mark) => typeof mark === "string");
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}
