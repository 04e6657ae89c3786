import type { AttemptRecord } from "../../api/report.ts";

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

export function number(value: number): string {
  return NUMBERS.format(value);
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
  const [whole, unit, rest, restUnit] =
    seconds < 3600
      ? [Math.floor(seconds / 60), "min", seconds % 60, "s"]
      : [Math.floor(seconds / 3600), "h", Math.floor(seconds / 60) % 60, "min"];
  return rest ? `${whole} ${unit} ${rest} ${restUnit}` : `${whole} ${unit}`;
}

export function time(atMs: number): string {
  return new Date(atMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function attemptName({ role, task, number: serial }: AttemptRecord): string {
  return `${role} ${task}, attempt ${serial}`;
}

export function isRetry({ number: serial, isBackup }: AttemptRecord): boolean {
  return serial > 0 && !isBackup;
}

export function marksOf(attempt: AttemptRecord): ("retry" | "backup" | "straggler")[] {
  const marks = [
    isRetry(attempt) && "retry",
    attempt.isBackup && "backup",
    attempt.isStraggler && "straggler",
  ] as const;
  return marks.filter((mark) => typeof mark === "string");
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}
