import type { Role } from "../../api/names.ts";
import type { AttemptRecord } from "../../api/report.ts";
import type { RoleProgress } from "../../api/status.ts";
import { el } from "./dom.ts";
import { marksOf } from "./words.ts";

/** For one of the product's own words, which also picks the colour. */
export function badge(word: string): HTMLElement {
  return el(`span.badge.${word.toLowerCase()}`, word);
}

export function badgesOf(attempt: AttemptRecord): HTMLElement {
  return el("span.badges", ...[attempt.outcome, ...marksOf(attempt)].map(badge));
}

export function progressBar(role: Role, progress: RoleProgress | undefined): HTMLElement {
  const bar = el(`progress.${role}`);
  return Object.assign(bar, {
    max: 100,
    value: progress?.total ? progress.percent : 0,
    ariaLabel: `${role} progress`,
  });
}
