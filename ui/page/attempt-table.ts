import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { badgesOf } from "./badges.ts";
import { button, el, fill, table } from "./dom.ts";
import { attemptName, bytes, duration, firstLine, isRetry, number } from "./words.ts";

const PAGE_ROWS = 15;

const FILTERS: Record<string, (attempt: AttemptRecord) => unknown> = {
  All: () => true,
  Maps: ({ role }) => role === "map",
  Reduces: ({ role }) => role === "reduce",
  Running: ({ outcome }) => outcome === "running",
  Failed: ({ outcome }) => outcome === "failed",
  Killed: ({ outcome }) => outcome === "killed",
  Retries: isRetry,
  Backups: ({ isBackup }) => isBackup,
  Stragglers: ({ isStraggler }) => isStraggler,
  "With a log": ({ log }) => log,
};

interface Measure {
  title: string;
  of(attempt: AttemptRecord): number | undefined;
  show(value: number): string;
}

const TOOK: Measure = { title: "Took", of: ({ startMs, endMs }) => endMs - startMs, show: duration };
const MEASURES: Measure[] = [
  { title: "Started", of: ({ startMs }) => startMs, show: duration },
  TOOK,
  { title: "Input", of: (attempt) => attempt.bytes, show: bytes },
  { title: "Records", of: ({ records }) => records, show: number },
];

/** The timeline's attempts as text: to search and sort them, and for those who use no mouse. */
export class AttemptTable {
  readonly #onOpen: (attempt: AttemptRecord) => void;
  readonly #filter = Object.assign(el("select", ...Object.keys(FILTERS).map((name) => el("option", name))), {
    ariaLabel: "Kind of attempt",
  });
  readonly #search = Object.assign(el("input"), {
    type: "search",
    placeholder: "Task, pod, node, cause or log",
    ariaLabel: "Search attempts",
  });
  readonly #range = el("span.quiet");
  readonly #previous = button("Previous", () => this.#movePage(-1));
  readonly #next = button("Next", () => this.#movePage(1));
  readonly #rows = el("div");
  readonly element = el(
    "section",
    el(
      "div.spread",
      el("h2", "Attempts"),
      el("div.tools", this.#filter, this.#search, this.#range, this.#previous, this.#next),
    ),
    this.#rows,
  );
  #all: readonly AttemptRecord[] = [];
  #matches: AttemptRecord[] = [];
  #order = { by: TOOK, sign: -1 };
  #page = 0;

  constructor(onOpen: (attempt: AttemptRecord) => void) {
    this.#onOpen = onOpen;
    for (const control of [this.#filter, this.#search])
      control.addEventListener("input", () => this.#select(0));
  }

  update({ attempts }: JobReport): void {
    this.#all = attempts;
    this.element.hidden = attempts.length === 0;
    this.#select(this.#page);
  }

  #select(page: number): void {
    const wanted = this.#search.value.trim().toLowerCase();
    const isFound = (attempt: AttemptRecord): boolean => {
      const { id, pod, node, cause, input, log } = attempt;
      return [attemptName(attempt), id, pod, node, cause, input, log]
        .join("\n")
        .toLowerCase()
        .includes(wanted);
    };
    const { by, sign } = this.#order;
    this.#matches = this.#all
      .filter((attempt) => FILTERS[this.#filter.value]?.(attempt) && (wanted === "" || isFound(attempt)))
      .sort((a, b) => sign * ((by.of(a) ?? 0) - (by.of(b) ?? 0)));
    this.#movePage(page - this.#page);
  }

  #movePage(pages: number): void {
    const total = this.#matches.length;
    const lastPage = Math.max(Math.ceil(total / PAGE_ROWS) - 1, 0);
    this.#page = Math.min(this.#page + pages, lastPage);
    this.#previous.disabled = this.#page === 0;
    this.#next.disabled = this.#page === lastPage;
    const from = this.#page * PAGE_ROWS;
    const shown = this.#matches.slice(from, from + PAGE_ROWS);
    fill(
      this.#range,
      total === 0 ? "None" : `${number(from + 1)}–${number(from + shown.length)} of ${number(total)}`,
    );
    const head = [
      "Attempt",
      "Outcome",
      "Pod",
      "Node",
      ...MEASURES.map((measure) => this.#titleOf(measure)),
      "Cause or input",
    ];
    fill(
      this.#rows,
      table(
        head,
        shown.map((attempt) => this.#rowOf(attempt)),
      ),
    );
  }

  #titleOf(measure: Measure): HTMLElement {
    const sign = this.#order.by === measure ? this.#order.sign : 0;
    const sort = (): void => {
      this.#order = { by: measure, sign: -sign || -1 };
      this.#select(0);
    };
    const ariaSort = ["descending", null, "ascending"][sign + 1];
    return Object.assign(el("th.number", button(measure.title, sort, "link")), { ariaSort });
  }

  #rowOf(attempt: AttemptRecord): HTMLElement {
    const measures = MEASURES.map(({ of, show }) => {
      const value = of(attempt);
      return el("td.number", value === undefined ? "" : show(value));
    });
    return el(
      "tr",
      el(
        "td",
        button(attemptName(attempt), () => this.#onOpen(attempt), "link"),
      ),
      el("td", badgesOf(attempt)),
      el("td", attempt.pod),
      el("td", attempt.node),
      ...measures,
      el("td.cut", firstLine(attempt.cause ?? attempt.input ?? "")),
    );
  }
}
