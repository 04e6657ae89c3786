import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { isSameTask } from "../../platform/report/analysis.ts";
import { badgesOf } from "./badges.ts";
import { button, type Child, el, fill } from "./dom.ts";
import { attemptName, bytes, count, duration } from "./words.ts";

export function factsOf(attempt: AttemptRecord): HTMLElement {
  const { pod, node, startMs, endMs, waitedMs, percent, input, records } = attempt;
  const facts = {
    Pod: `${pod} on ${node}`,
    Started: `after ${duration(startMs)}`,
    Took:
      duration(endMs - startMs) +
      (waitedMs ? `, of which ${duration(waitedMs)} before the last map was done` : ""),
    Progress: percent === undefined ? undefined : `${percent}%`,
    Input: input,
    Read: records === undefined ? undefined : `${bytes(attempt.bytes ?? 0)}, ${count(records, "record")}`,
  };
  return el(
    "dl",
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [el("dt", name), el("dd", value)] : [])),
  );
}

export function logOf({ log, outcome }: AttemptRecord): Child[] {
  if (log !== undefined) return [el("h3", "The end of its log"), el("pre.log", log)];
  const hasEnded = outcome === "failed" || outcome === "succeeded";
  return [
    el(
      "p.quiet",
      hasEnded ? "The report has no log of it." : "A log is kept when an attempt succeeds or fails.",
    ),
  ];
}

/** All that is known of one attempt, with a way to the others of its task. */
export class AttemptDialog {
  readonly element = el("dialog");
  #attempts: readonly AttemptRecord[] = [];
  #id: string | undefined;

  constructor() {
    this.element.addEventListener("click", ({ target }) => target === this.element && this.element.close());
  }

  update({ attempts }: JobReport): void {
    this.#attempts = attempts;
    if (this.element.open) this.#render();
  }

  open(id: string): void {
    this.#id = id;
    this.#render();
    if (!this.element.open) this.element.showModal();
  }

  #render(): void {
    const attempt = this.#attempts.find(({ id }) => id === this.#id);
    if (!attempt) return;
    const others = this.#attempts
      .filter((other) => other !== attempt && isSameTask(other, attempt))
      .map((other) => button(`Attempt ${other.number}: ${other.outcome}`, () => this.open(other.id)));
    const title = el("h2", attemptName(attempt), " ", badgesOf(attempt));
    const body = el(
      "div",
      el(
        "div.spread",
        title,
        button("Close", () => this.element.close()),
      ),
      factsOf(attempt),
      attempt.cause !== undefined &&
        el("pre.cause", attempt.outcome === "killed" ? `Killed: ${attempt.cause}` : attempt.cause),
      ...logOf(attempt),
      others.length > 0 && el("div.tools", ...others),
    );
    fill(this.element, body);
  }
}
