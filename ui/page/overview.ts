/** The parts of a job's page that are only text. */
import { groupCounters } from "../../api/counters.ts";
import type { Role } from "../../api/names.ts";
import type { AttemptRecord, JobReport, Spread } from "../../api/report.ts";
import { badge, progressBar } from "./badges.ts";
import { type Child, el, table } from "./dom.ts";
import { bytes, count, duration, number, ofStep, time } from "./words.ts";

const INPUTS_SHOWN = 3;

export function headingOf({ name, namespace, phase, inputs, output, startedAtMs }: JobReport): Child[] {
  const more = inputs.length > INPUTS_SHOWN ? `, and ${inputs.length - INPUTS_SHOWN} more` : "";
  const fact = (label: string, value: string): HTMLElement =>
    el("span", el("span.quiet", `${label} `), value);
  return [
    el("h1", name, " ", badge(phase)),
    el(
      "p.facts",
      namespace !== undefined && fact("Namespace", namespace),
      fact("Started", time(startedAtMs)),
      fact("Input", inputs.slice(0, INPUTS_SHOWN).join(", ") + more),
      fact("Output", output),
    ),
  ];
}

export function tilesOf(report: JobReport): Child[] {
  const { attempts, batches = [], map, reduce } = report;
  const howMany = (test: (attempt: AttemptRecord) => unknown): number => attempts.filter(test).length;
  const ran = [...attempts, ...batches];
  const where = `${count(new Set(ran.map(({ pod }) => pod)).size, "pod")}, ${count(new Set(ran.map(({ node }) => node)).size, "node")}`;
  const failedInStep = (map?.failed ?? 0) + (reduce?.failed ?? 0);
  const failed = report.steps
    ? Math.max(
        failedInStep,
        howMany(({ outcome }) => outcome === "failed"),
      )
    : failedInStep;
  const stragglers = howMany(({ isStraggler }) => isStraggler);
  const won = howMany(({ isBackup, outcome }) => isBackup && outcome === "succeeded");
  const backups = howMany(({ isBackup }) => isBackup);
  return [
    roleTile("map", ofStep("Maps", report.step), report),
    roleTile("reduce", ofStep("Reduces", report.step), report),
    tile("Time", duration(report.updatedAtMs - report.startedAtMs), where),
    tile(
      "Failed attempts",
      number(failed),
      `${number(howMany(({ outcome }) => outcome === "killed"))} killed`,
      failed > 0 && "bad",
    ),
    tile(
      "Stragglers",
      number(stragglers),
      count(backups, "backup") + (backups ? `, ${number(won)} won` : ""),
      stragglers > 0 && "warning",
    ),
  ];
}

function tile(title: string, value: string, remark: string, mood?: string | false): HTMLElement {
  return el("div.tile", el("h3", title), el(`div.figure.${mood || "calm"}`, value), el("div.quiet", remark));
}

function roleTile(role: Role, title: string, report: JobReport): HTMLElement {
  const tasks = report[role];
  if (!tasks?.total)
    return el("div.tile.wide", el("h3", title), el("div.figure.quiet", tasks ? "None" : "–"));
  const state = `${tasks.percent}%${tasks.running ? `, ${number(tasks.running)} running` : ""}`;
  const figure = el("div.figure", number(tasks.succeeded), el("small", ` of ${number(tasks.total)}`));
  return el(
    "div.tile.wide",
    el("h3", title),
    el("div.spread", figure, el("span.quiet", state)),
    progressBar(role, tasks),
  );
}

export function spreadsOf({ spreads, step }: JobReport): Child[] {
  const row = (title: string, spread: Spread | undefined, show: (value: number) => string): HTMLElement[] => {
    if (!spread) return [];
    const values = [spread.min, spread.p25, spread.median, spread.p75, spread.max];
    return [el("tr", el("td", title), ...values.map((value) => el("td.number", show(value))))];
  };
  const rows = [
    ...row("Map time", spreads.mapMs, duration),
    ...row("Map input", spreads.mapBytes, bytes),
    ...row("Reduce time", spreads.reduceMs, duration),
    ...row("Reduce input", spreads.reduceBytes, bytes),
  ];
  if (rows.length === 0) return [];
  const head = ["Least", "25%", "Median", "75%", "Most"].map((title) => el("th.number", title));
  return [el("h2", ofStep("Finished tasks", step)), table(["", ...head], rows)];
}

export function countersOf({ counters }: JobReport): Child[] {
  const groups = groupCounters(counters).map(({ title, values }) => {
    const rows = values.map(([name, value]) =>
      el(value === 0 ? "tr.quiet" : "tr", el("td.wraps", name), el("td.number", number(value))),
    );
    return table([el("th.wraps", title), ""], rows);
  });
  return groups.length > 0 ? [el("h2", "Counters"), el("div.columns", ...groups)] : [];
}
