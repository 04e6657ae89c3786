import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { logOf } from "./attempt-details.ts";
import { button, type Child, el } from "./dom.ts";
import { attemptName, count, firstLine } from "./words.ts";

const MAX_KINDS = 20;
const OPEN_KINDS = 3;

/** The failed attempts, by kind, the latest first. Causes that differ only in their numbers are of one kind. */
export function failuresOf({ attempts }: JobReport, onOpen: (attempt: AttemptRecord) => void): Child[] {
  const failed = attempts.filter(({ outcome }) => outcome === "failed").sort((a, b) => b.endMs - a.endMs);
  if (failed.length === 0) return [];
  const kinds = new Map<string, { latest: AttemptRecord; times: number; nodes: Set<string> }>();
  for (const attempt of failed) {
    const key = firstLine(attempt.cause ?? "").replace(/\d+/g, "0");
    const kind = kinds.get(key) ?? { latest: attempt, times: 0, nodes: new Set() };
    kind.times++;
    kind.nodes.add(attempt.node);
    kinds.set(key, kind);
  }
  const shown = [...kinds.values()].slice(0, MAX_KINDS).map(({ latest, times, nodes }, i) => {
    const where = nodes.size === 1 ? latest.node : count(nodes.size, "node");
    const details = el(
      "details",
      el(
        "summary",
        firstLine(latest.cause ?? ""),
        " ",
        el("span.quiet", `${count(times, "time")}, on ${where}`),
      ),
      el(
        "p",
        "The latest: ",
        button(attemptName(latest), () => onOpen(latest), "link"),
        ` in ${latest.pod}`,
      ),
      el("pre.cause", latest.cause),
      ...logOf(latest),
    );
    return Object.assign(details, { open: i < OPEN_KINDS });
  });
  const rest = kinds.size - shown.length;
  return [
    el("h2", "Failures"),
    ...shown,
    rest > 0 && el("p.quiet", `The table of attempts has ${count(rest, "more kind")}.`),
  ];
}
