/** How each step stands, and what the checkpoint has spared it. */
import type { VNode } from "preact";
import { MISS_CAUSES } from "../../api/miss-causes.ts";
import type { JobReport } from "../../api/report.ts";
import type { StepStatus } from "../../api/status.ts";
import { Badge } from "./badges.tsx";
import { numberTitles, Table } from "./controls.tsx";
import { count, duration, number } from "./words.ts";

export function Steps({ report: { steps, startedAtMs, updatedAtMs } }: { report: JobReport }): VNode | null {
  if (!steps) return null;
  const started = ({ startTime }: StepStatus): string =>
    startTime === undefined ? "" : duration(Date.parse(startTime) - startedAtMs);
  const took = ({ startTime, completionTime }: StepStatus): string => {
    const endMs = completionTime === undefined ? updatedAtMs : Date.parse(completionTime);
    return startTime === undefined ? "" : duration(endMs - Date.parse(startTime));
  };
  return (
    <section>
      <h2>Steps</h2>
      <Table head={["Step", "Phase", ...numberTitles("Rounds", "Started", "Took")]}>
        {steps.map((step) => (
          <tr key={step.name}>
            <td class="name">{step.name}</td>
            <td>
              <Badge word={step.phase} />
            </td>
            <td class="number">{number(step.rounds)}</td>
            <td class="number">{started(step)}</td>
            <td class="number">{took(step)}</td>
          </tr>
        ))}
      </Table>
    </section>
  );
}

export function Checkpoint({ report: { reuse = [] } }: { report: JobReport }): VNode | null {
  if (reuse.length === 0) return null;
  const spared = reuse.reduce((sum, { reused }) => sum + reused, 0);
  const all = reuse.reduce((sum, { tasks }) => sum + tasks, 0);
  return (
    <section>
      <h2>Checkpoint</h2>
      <p>{`It spared ${number(spared)} of ${count(all, "task")}.`}</p>
      <Table head={["Tasks", ...numberTitles("Spared"), "Why the others ran"]}>
        {reuse.map(({ step, role, tasks, reused, cause }) => (
          <tr key={`${step} ${role}`}>
            <td class="name">{`${role === "map" ? "Maps" : "Reduces"}${step === undefined ? "" : ` of ${step}`}`}</td>
            <td class="number">{`${number(reused)} of ${number(tasks)}`}</td>
            <td class="wraps quiet">{cause && MISS_CAUSES[cause]}</td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
