/** The page: the list of jobs at `#/`, and one job at `#/ID`. */
import { messageOf } from "../../api/job-error.ts";
import type { JobAnswer, JobList } from "../answers.ts";
import { el, fill, link } from "./dom.ts";
import { JobListView } from "./job-list.ts";
import { JobView } from "./job-view.ts";

const LIST_MS = 3000;
const JOB_MS = 1000;

const problem = Object.assign(el("div.note.bad"), { role: "alert" });
const view = el("div");
const icon = Object.assign(el("img"), { src: "page.svg", alt: "" });
document.body.append(
  el("header", el("nav", icon, el("strong", "MapReduce"), link("All jobs", ""))),
  el("main", problem, view),
);

let visit = new AbortController();

function navigate(): void {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const id = location.hash.replace(/^#\/?/, "");
  fill(problem);
  view.replaceChildren(el("p.quiet", "Loading…"));
  if (id === "") showList(signal);
  else showJob(`jobs/${encodeURIComponent(id)}`, signal);
}

function showList(signal: AbortSignal): void {
  const list = new JobListView();
  void follow<JobList>("jobs", LIST_MS, signal, (answer) => {
    show(list.element, "Jobs");
    list.update(answer);
    return false;
  });
}

function showJob(path: string, signal: AbortSignal): void {
  const job = new JobView(() => ask<JobAnswer>(`${path}?full`, signal));
  void follow<JobAnswer>(path, JOB_MS, signal, (answer) => {
    show(job.element, `${answer.report.name}: ${answer.report.phase}`);
    job.update(answer);
    return answer.isFinal;
  });
}

function show(element: HTMLElement, title: string): void {
  if (!element.isConnected) view.replaceChildren(element);
  document.title = `${title} · MapReduce`;
}

/** Asks again and again, until `onAnswer` has had enough. What was last shown stays while the server is away. */
async function follow<Answer>(
  path: string,
  everyMs: number,
  signal: AbortSignal,
  onAnswer: (answer: Answer) => boolean,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const answer = await ask<Answer>(path, signal);
      fill(problem);
      if (onAnswer(answer)) return;
    } catch (error) {
      if (!signal.aborted) fill(problem, messageOf(error));
    }
    await new Promise((resolve) => setTimeout(resolve, everyMs));
    // A hidden tab gets no frames, and so asks nothing of the cluster.
    await new Promise(requestAnimationFrame);
  }
}

async function ask<Answer>(path: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(path, { signal }).catch(() => undefined);
  if (!response || response.status === 403)
    throw new Error("The command that served this page has ended. Run it again, and open its new address.");
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body as Answer;
}

window.addEventListener("hashchange", navigate);
navigate();
