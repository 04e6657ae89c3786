import { messageOf } from "../../api/job-error.ts";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import type { JobAnswer } from "../answers.ts";
import { AttemptDialog } from "./attempt-details.ts";
import { AttemptTable } from "./attempt-table.ts";
import { button, type Child, el, fill } from "./dom.ts";
import { failuresOf } from "./failures.ts";
import { countersOf, headingOf, spreadsOf, tilesOf } from "./overview.ts";
import { ReducerChart } from "./reducer-chart.ts";
import { Timeline } from "./timeline.ts";
import { count } from "./words.ts";

/** One job. Its parts stay from one report to the next, and with them the reader's zoom and filters. */
export class JobView {
  readonly #loadFull: () => Promise<JobAnswer>;
  readonly #dialog = new AttemptDialog();
  readonly #open = (attempt: AttemptRecord): void => this.#dialog.open(attempt.id);
  readonly #heading = el("div");
  readonly #notes = el("div");
  readonly #tiles = el("div.tiles");
  readonly #timeline = new Timeline(this.#open);
  readonly #reducers = new ReducerChart();
  readonly #spreads = el("section");
  readonly #failures = el("section");
  readonly #attempts = new AttemptTable(this.#open);
  readonly #counters = el("section");
  readonly element = el(
    "div",
    this.#heading,
    this.#notes,
    this.#tiles,
    this.#timeline.element,
    el("div.pair", this.#reducers.element, this.#spreads),
    this.#failures,
    this.#attempts.element,
    this.#counters,
    this.#dialog.element,
  );

  constructor(loadFull: () => Promise<JobAnswer>) {
    this.#loadFull = loadFull;
  }

  update(answer: JobAnswer): void {
    const { report } = answer;
    fill(this.#heading, ...headingOf(report));
    fill(this.#notes, ...this.#notesOf(answer));
    fill(this.#tiles, ...tilesOf(report));
    fill(this.#spreads, ...spreadsOf(report));
    fill(this.#failures, ...failuresOf(report, this.#open));
    fill(this.#counters, ...countersOf(report));
    for (const part of [this.#timeline, this.#reducers, this.#attempts, this.#dialog]) part.update(report);
  }

  #notesOf(answer: JobAnswer): Child[] {
    const { report, notice, hasFull } = answer;
    const { failure, message, warnings } = report;
    const omitted = omissionsOf(report);
    return [
      failure && el("div.note.bad", el("strong", failure.reason), el("pre", failure.message)),
      message !== undefined && el("div.note", message),
      ...warnings.map((warning) => el("div.note.warning", warning)),
      notice !== undefined && el("div.note.warning", notice),
      omitted !== "" &&
        el(
          "div.note",
          `For lack of room, this report leaves out ${omitted}. `,
          hasFull && this.#fullButton(answer),
        ),
    ];
  }

  #fullButton(answer: JobAnswer): HTMLElement {
    return button("Fetch the full report through a short-lived pod", () => {
      this.update({ ...answer, hasFull: false, notice: "Fetching the full report…" });
      this.#loadFull().then(
        (full) => this.update(full),
        (error: unknown) => this.update({ ...answer, notice: messageOf(error) }),
      );
    });
  }
}

function omissionsOf({ omitted }: JobReport): string {
  const kinds = [
    [omitted.attempts, "attempt"],
    [omitted.logs, "log"],
    [omitted.reducers, "smaller reducer"],
    [omitted.counters, "counter"],
  ] as const;
  return new Intl.ListFormat("en").format(
    kinds.flatMap(([amount, noun]) => (amount ? [count(amount, noun)] : [])),
  );
}
