import { formatCounters } from "../../api/counters.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { asPlainText } from "./progress-display.ts";

/** Warnings and a failure go to standard error. Returns what there is to say of a success. */
export function reportEnd(
  name: string,
  output: string,
  { progress, failure }: JobEnd,
  elapsedMs: number,
): string | undefined {
  for (const warning of progress?.warnings ?? []) console.error(asPlainText(`Warning: ${warning}`));
  if (failure) {
    console.error(asPlainText(`Job ${name} failed. ${failure.message}`));
    return undefined;
  }
  if (progress?.lastFailure) console.error(asPlainText(`Warning: ${progress.lastFailure}`));
  const counters = formatCounters(progress?.counters ?? []);
  const summary = [`Job ${name} succeeded in ${(elapsedMs / 1000).toFixed(1)} s.`, `Output: ${output}`];
  return asPlainText(["Counters:", ...counters, ...summary].join("\n"));
}
