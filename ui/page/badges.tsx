import type { VNode } from "preact";
import type { Role } from "../../api/names.ts";
import type { AttemptRecord } from "../../api/report.ts";
import type { Phase, RoleProgress } from "../../api/status.ts";
import { marksOf } from "./words.ts";

/** For one of the product's own words, which also picks the colour. */
export function Badge({ word }: { word: string }): VNode {
  return <span class={`badge ${word.toLowerCase()}`}>{word}</span>;
}

export function AttemptBadges({ attempt }: { attempt: AttemptRecord }): VNode {
  return (
    <span class="badges">
      {[attempt.outcome, ...marksOf(attempt)].map((word) => (
        <Badge key={word} word={word} />
      ))}
    </span>
  );
}

export function InOutputBadge(): VNode {
  return <span class="badge current">in the output</span>;
}

export function ProgressBar({ of, progress }: { of: Role; progress: RoleProgress }): VNode {
  return <progress class={of} max={100} value={progress.percent} aria-label={`${of} progress`} />;
}

/** While the server gives no answer, a job that had not ended may have. */
export function shownPhase(phase: Phase, isStale: boolean): string {
  return isStale && phase !== "Succeeded" && phase !== "Failed" ? "Unknown" : phase;
}
