import { ROLES } from "../../api/names.ts";
import type { JobList, JobSummary } from "../answers.ts";
import { badge, progressBar } from "./badges.ts";
import { el, fill, link, table } from "./dom.ts";
import { count, duration, firstLine, number, stepTitle, time } from "./words.ts";

const MAX_ROWS = 200;

export class JobListView {
  readonly #place = el("p.quiet");
  readonly #search = Object.assign(el("input"), {
    type: "search",
    placeholder: "Name or phase",
    ariaLabel: "Filter jobs",
  });
  readonly #rows = el("div");
  readonly element = el(
    "div",
    el("h1", "Jobs"),
    this.#place,
    el("section", el("div.tools", this.#search), this.#rows),
  );
  #jobs: JobSummary[] = [];

  constructor() {
    this.#search.addEventListener("input", () => this.#render());
  }

  update({ place, jobs }: JobList): void {
    this.#jobs = jobs;
    fill(this.#place, `${count(jobs.length, "job")} in ${place}`);
    this.#render();
  }

  #render(): void {
    const wanted = this.#search.value.trim().toLowerCase();
    const jobs = this.#jobs.filter(({ name, phase }) => `${name} ${phase}`.toLowerCase().includes(wanted));
    const head = ["Name", "Phase", "Maps", "Reduces", "Started", "Time", "Message"];
    fill(
      this.#rows,
      jobs.length > 0
        ? table(head, jobs.slice(0, MAX_ROWS).map(rowOf))
        : el("p.quiet", wanted ? "No job matches." : "No jobs yet."),
      jobs.length > MAX_ROWS && el("p.quiet", `These are the newest ${MAX_ROWS}. Filter to see others.`),
    );
  }
}

function rowOf(job: JobSummary): HTMLElement {
  const progress = ROLES.map((role) => {
    const tasks = job[role];
    if (!tasks?.total) return el("td.quiet", "–");
    return el("td.meter", progressBar(role, tasks), ` ${number(tasks.succeeded)} / ${number(tasks.total)}`);
  });
  return el(
    "tr",
    el("td", link(job.name, job.id)),
    el("td", badge(job.phase), job.step && el("span.quiet", ` ${stepTitle(job.step)}`)),
    ...progress,
    el("td", time(job.startedAtMs)),
    el("td", duration(job.updatedAtMs - job.startedAtMs)),
    el("td.cut", firstLine(job.message ?? "")),
  );
}
