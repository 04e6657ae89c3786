import { formatCounters, nestCounters } from "../../api/counters.ts";
import { describeReuse } from "../../api/reuse.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { asPlainText } from "./progress-display.ts";

/** What there is to say of a success. A result that is printed has no `output`. `span` says what the time measures. */
export function summaryOf(
  name: string,
  output: string | undefined,
  { progress }: JobEnd,
  elapsedMs: number,
  span?: string,
): string {
  const counters = formatCounters(progress?.counters ?? []);
  const reuse = (progress?.reuse ?? []).map((row) => `Reused ${describeReuse(row)}`);
  const summary = [...reuse, `Job ${name} succeeded in ${(elapsedMs / 1000).toFixed(1)} s.`];
  if (span !== undefined) summary.push(span);
  if (output !== undefined) summary.push(`Output: ${output}`);
  return asPlainText(["Counters:", ...counters, ...summary].join("\n"));
}

/** What `run -o json` prints. Its counters have the shape of a job's `status.counters`. */
export function resultOf(
  name: string,
  output: string,
  { progress, failure }: JobEnd,
  elapsedMs: number,
  ownWarnings: readonly string[],
): object {
  return {
    name,
    phase: failure ? "Failed" : "Succeeded",
    output,
    seconds: Math.round(elapsedMs) / 1000,
    counters: nestCounters(progress?.counters ?? []),
    reuse: progress?.reuse,
    warnings: [...ownWarnings, ...(progress?.warnings ?? [])],
    failure,
  };
}

/** A command's last words, on standard error: its own warnings, the job's, and the cause of a failure. */
export function printTrouble(
  name: string,
  { progress, failure }: JobEnd,
  ownWarnings: readonly string[],
): void {
  printWarnings([...ownWarnings, ...(progress?.warnings ?? [])]);
  if (failure) console.error(asPlainText(`Job ${name} failed. ${failure.message}`));
  else if (progress?.lastFailure) printWarnings([progress.lastFailure]);
}

/** Whether the job's last words send the user to this path, as they do for skipped records. */
export function mentions({ progress, failure }: JobEnd, path: string): boolean {
  return [...(progress?.warnings ?? []), failure?.message].some((message) => message?.includes(path));
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(asPlainText(`Warning: ${warning}`));
}
