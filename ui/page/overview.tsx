/** A job's name, its figures, and how its tasks compare. */
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Role } from "../../api/names.ts";
import type { JobReport } from "../../api/report.ts";
import type { JobAnswer } from "../answers.ts";
import { Badge, InOutputBadge, ProgressBar } from "./badges.tsx";
import { numberTitles, Table } from "./controls.tsx";
import { hashOf } from "./route.ts";
import { talliesOf } from "./tallies.ts";
import { bytes, count, duration, number, ofStep, runName, time } from "./words.ts";

const INPUTS_SHOWN = 3;

export function Heading({ answer, phase }: { answer: JobAnswer; phase: string }): VNode {
  const { report, schedule, isInOutput } = answer;
  const { name, uid, namespace, inputs, output, startedAtMs } = report;
  const more = inputs.length > INPUTS_SHOWN ? `, and ${inputs.length - INPUTS_SHOWN} more` : "";
  const isReplaced = isInOutput === false && report.phase === "Succeeded";
  return (
    <>
      <h1>
        {name} <Badge word={phase} /> {isInOutput && <InOutputBadge />}
      </h1>
      <p class="facts">
        <Fact label="Run">{runName(uid)}</Fact>
        <Fact label="Namespace">{namespace}</Fact>
        <Fact label="Schedule">{schedule && <a href={hashOf("", { search: schedule })}>{schedule}</a>}</Fact>
        <Fact label="Started">{time(startedAtMs)}</Fact>
        <Fact label="Input">{inputs.slice(0, INPUTS_SHOWN).join(", ") + more}</Fact>
        <Fact label="Output">{isReplaced ? `${output}, which holds no part of this run` : output}</Fact>
      </p>
    </>
  );
}

function Fact({ label, children }: { label: string; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <span>
      <span class="quiet">{label}</span> {children}
    </span>
  );
}

export function Tiles({ report }: { report: JobReport }): VNode {
  const { failed, killed, stragglers, backups, backupsWon, pods, nodes } = useMemo(
    () => talliesOf(report),
    [report],
  );
  const { submittedAtMs, startedAtMs, updatedAtMs } = report;
  const isPlanned = startedAtMs !== submittedAtMs;
  return (
    <div class="tiles">
      <RoleTile of="map" title="Maps" report={report} />
      <RoleTile of="reduce" title="Reduces" report={report} />
      <Tile
        title={isPlanned ? "Time from planning" : "Time from submission"}
        value={duration(updatedAtMs - startedAtMs)}
      >
        <div>{`${count(pods, "pod")}, ${count(nodes, "node")}`}</div>
        {isPlanned && submittedAtMs !== undefined && (
          <div>{`${duration(updatedAtMs - submittedAtMs)} from submission`}</div>
        )}
      </Tile>
      <Tile title="Failed attempts" value={number(failed)} mood={failed > 0 ? "bad" : undefined}>
        {`${number(killed)} killed`}
      </Tile>
      <Tile title="Stragglers" value={number(stragglers)} mood={stragglers > 0 ? "warning" : undefined}>
        {count(backups, "backup") + (backups ? `, ${number(backupsWon)} won` : "")}
      </Tile>
    </div>
  );
}

interface TileProps {
  title: string;
  value: string;
  mood?: "bad" | "warning" | undefined;
  children: ComponentChildren;
}

function Tile({ title, value, mood, children }: TileProps): VNode {
  return (
    <div class="tile">
      <h3>{title}</h3>
      <div class={`figure ${mood ?? "calm"}`}>{value}</div>
      <div class="quiet">{children}</div>
    </div>
  );
}

function RoleTile({ of, title, report }: { of: Role; title: string; report: JobReport }): VNode {
  const tasks = report[of];
  // While a step's maps are being planned, it is not known whether it has reducers.
  const hasNone = tasks !== undefined && (report.map?.total ?? 0) > 0;
  return (
    <div class="tile wide">
      <h3>{ofStep(title, report.step)}</h3>
      {tasks?.total ? (
        <>
          <div class="spread">
            <div class="figure">
              {number(tasks.succeeded)}
              <small>{` of ${number(tasks.total)}`}</small>
            </div>
            <span class="quiet">{`${tasks.percent}%${tasks.running ? `, ${number(tasks.running)} running` : ""}`}</span>
          </div>
          <ProgressBar of={of} progress={tasks} />
        </>
      ) : (
        <div class="figure quiet">{hasNone ? "None" : "–"}</div>
      )}
    </div>
  );
}

export function Spreads({ report: { spreads, step } }: { report: JobReport }): VNode | null {
  const kinds = [
    ["Map time", spreads.mapMs, duration],
    ["Map input", spreads.mapBytes, bytes],
    ["Reduce time", spreads.reduceMs, duration],
    ["Reduce input", spreads.reduceBytes, bytes],
  ] as const;
  if (kinds.every(([, spread]) => !spread)) return null;
  return (
    <section>
      <h2>{ofStep("Finished tasks", step)}</h2>
      <Table head={["", ...numberTitles("Least", "25%", "Median", "75%", "Most")]}>
        {kinds.map(
          ([title, spread, show]) =>
            spread && (
              <tr key={title}>
                <td>{title}</td>
                {(["min", "p25", "median", "p75", "max"] as const).map((quantile) => (
                  <td key={quantile} class="number">
                    {show(spread[quantile])}
                  </td>
                ))}
              </tr>
            ),
        )}
      </Table>
    </section>
  );
}
