import type { VNode } from "preact";
import { ROLES, type Role } from "../../api/names.ts";
import type { JobList, JobSummary } from "../answers.ts";
import { useFollowed } from "./asking.ts";
import { Badge, InOutputBadge, ProgressBar, shownPhase } from "./badges.tsx";
import { Search, Table, useTitle, Waiting } from "./controls.tsx";
import { headline } from "./printed.ts";
import { type Choosing, hashOf } from "./route.ts";
import { Schedules } from "./schedules.tsx";
import { count, duration, number, runName, stepTitle, time } from "./words.ts";

const EVERY_MS = 3000;
const MAX_ROWS = 200;
const HEAD = ["Name", "Run", "Phase", "Maps", "Reduces", "Started"];

export function JobListPage({ choices, choose }: Choosing): VNode {
  const { answer, problem } = useFollowed<JobList>("jobs", EVERY_MS);
  useTitle("Jobs");
  return (
    <>
      <Waiting problem={problem} hasAnswer={answer !== undefined} />
      {answer && <Listed list={answer} isStale={problem !== undefined} choices={choices} choose={choose} />}
    </>
  );
}

function Listed({ list, isStale, choices, choose }: Choosing & { list: JobList; isStale: boolean }): VNode {
  const { place, jobs, schedules = [], notices = [] } = list;
  const wanted = (choices.search ?? "").trim().toLowerCase();
  const found = jobs.filter(({ name, uid, phase, schedule = "" }) =>
    [name, runName(uid), phase, schedule].join(" ").toLowerCase().includes(wanted),
  );
  // A namespace is listed from the statuses of its jobs, which do not say when each was planned.
  const timeTitle = jobs[0]?.submittedAtMs === undefined ? "From planning" : "From submission";
  return (
    <>
      <h1>Jobs</h1>
      <p class="quiet wraps">{`${count(jobs.length, "job")} in ${place}`}</p>
      {notices.map((notice) => (
        <div key={notice} class="note warning">
          {notice}
        </div>
      ))}
      {schedules.length > 0 && <Schedules schedules={schedules} jobs={jobs} />}
      <section>
        <div class="tools">
          <Search
            label="Filter jobs"
            hint="Name, run or phase"
            value={choices.search}
            onChange={(search) => choose({ search })}
          />
        </div>
        {found.length > 0 ? (
          <Table head={[...HEAD, timeTitle, "Message"]}>
            {found.slice(0, MAX_ROWS).map((job) => (
              <JobRow key={job.id} job={job} isStale={isStale} />
            ))}
          </Table>
        ) : (
          <p class="quiet">{wanted ? "No job matches." : "No jobs yet."}</p>
        )}
        {found.length > MAX_ROWS && (
          <p class="quiet">{`These are the newest ${MAX_ROWS}. Filter to see others.`}</p>
        )}
      </section>
    </>
  );
}

function JobRow({ job, isStale }: { job: JobSummary; isStale: boolean }): VNode {
  return (
    <tr>
      <td class="name">
        <a href={hashOf(job.id)}>{job.name}</a>
      </td>
      <td class="quiet">{runName(job.uid)}</td>
      <td>
        <span class="badges">
          <Badge word={shownPhase(job.phase, isStale)} />
          {job.isInOutput && <InOutputBadge />}
          {job.warnings > 0 && <span class="badge warning">{count(job.warnings, "warning")}</span>}
        </span>
        {job.step && job.phase !== "Succeeded" && <span class="quiet">{` ${stepTitle(job.step)}`}</span>}
      </td>
      {ROLES.map((role) => (
        <TasksCell key={role} of={role} job={job} />
      ))}
      <td>{time(job.startedAtMs)}</td>
      <td>{duration(job.updatedAtMs - job.startedAtMs)}</td>
      <td class="cut">{headline(job.message)}</td>
    </tr>
  );
}

function TasksCell({ of, job }: { of: Role; job: JobSummary }): VNode {
  const tasks = job[of];
  if (!tasks?.total) return <td class="quiet">–</td>;
  return (
    <td class="meter">
      <ProgressBar of={of} progress={tasks} />
      {` ${number(tasks.succeeded)} / ${number(tasks.total)}`}
    </td>
  );
}
