import { formatCounters } from "../../api/counters.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { asPlainText } from "./progress-display.ts";

/** What there is to say of a success. */
export function summaryOf(name: string, output: string, { progress }: JobEnd, elapsedMs: number): string {
  const counters = formatCounters(progress?.counters ?? []);
  const summary = [`Job ${name} succeeded in ${(elapsedMs / 1000).toFixed(1)} s.`, `Output: ${output}`];
  return asPlainText(["Counters:", ...counters, ...summary].join("\n"));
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

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(asPlainText(`Warning: ${warning}`));
}
