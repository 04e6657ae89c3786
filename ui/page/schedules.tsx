import type { VNode } from "preact";
import type { JobSummary, ScheduleSummary } from "../answers.ts";
import { Badge } from "./badges.tsx";
import { Table } from "./controls.tsx";
import { hashOf } from "./route.ts";
import { firstLine, time } from "./words.ts";

const RUNS_SHOWN = 5;
const HEAD = ["Schedule", "Phase", "Times", "Next", "Last success", "Runs, the newest first", "Message"];

/** `jobs` are all of the namespace, the newest first. */
export function Schedules({ schedules, jobs }: { schedules: ScheduleSummary[]; jobs: JobSummary[] }): VNode {
  return (
    <section>
      <h2>Schedules</h2>
      <Table head={HEAD}>
        {schedules.map(({ name, phase, times, nextScheduleTime, lastSuccessfulTime, message }) => (
          <tr key={name}>
            <td class="name">
              <a href={hashOf("", { search: name })}>{name}</a>
            </td>
            <td>{phase && <Badge word={phase} />}</td>
            <td>{times}</td>
            <td>{timeOrDash(nextScheduleTime)}</td>
            <td>{timeOrDash(lastSuccessfulTime)}</td>
            <td>
              <Runs runs={jobs.filter(({ schedule }) => schedule === name)} />
            </td>
            <td class="cut">{firstLine(message ?? "")}</td>
          </tr>
        ))}
      </Table>
    </section>
  );
}

function Runs({ runs }: { runs: JobSummary[] }): VNode {
  if (runs.length === 0) return <span class="quiet">None</span>;
  return (
    <span class="badges">
      {runs.slice(0, RUNS_SHOWN).map(({ id, name, phase, startedAtMs }) => (
        <a
          key={id}
          href={hashOf(id)}
          title={`${name}, ${time(startedAtMs)}`}
          aria-label={`${name}: ${phase}`}
        >
          <Badge word={phase} />
        </a>
      ))}
      {runs.length > RUNS_SHOWN && <span class="quiet">{`and ${runs.length - RUNS_SHOWN} more`}</span>}
    </span>
  );
}

function timeOrDash(text: string | undefined): string {
  return text === undefined ? "–" : time(Date.parse(text));
}
