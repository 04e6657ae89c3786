import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { Namespace } from "./namespace.ts";
import { ALERTS, startPrometheus } from "./prometheus.ts";
import { CHART, operatorPods, run, scrape } from "./tools.ts";

const space = new Namespace("prometheus");
const text = (path: string) => readFileSync(path, "utf8");
const metricsIn = (path: string) => [...new Set(text(path).match(/\bmapreduce_[a-z_]+/g))];
const DASHBOARD = `${CHART}/monitoring/dashboard.json`;

/** What the job below adds to each. */
const RISES = {
  'mapreduce_jobs{phase="Succeeded"}': 1,
  'mapreduce_jobs_finished_total{phase="Succeeded"}': 1,
  mapreduce_job_queue_seconds_count: 1,
  mapreduce_job_duration_seconds_count: 1,
  'mapreduce_attempts_total{role="map",outcome="succeeded"}': 3,
  'mapreduce_attempts_total{role="map",outcome="failed"}': 1,
  'mapreduce_attempts_total{role="reduce",outcome="succeeded"}': 2,
  'mapreduce_task_duration_seconds_count{role="map"}': 3,
  'mapreduce_records_total{stage="map_input"}': 3,
  'mapreduce_bytes_total{stage="written"}': 6,
};

it("scrapes both replicas, counts a job once, and has all that the alerts and the dashboard name", async () => {
  const { api, values } = await startPrometheus();
  await expect.poll(() => values("up")).toEqual([1, 1]);
  await expect.poll(() => values("sum(mapreduce_leader)")).toEqual([1]);
  const sums = async (base: Record<string, number> = {}) => {
    const sumOf = async (name: string) => [name, (await values(`sum(${name})`))[0] - (base[name] ?? 0)];
    return Object.fromEntries(await Promise.all(Object.keys(RISES).map(sumOf)));
  };
  const before = await sums();

  space.data.write({ in: "a\nb\nc\n" });
  const module = `import { existsSync, writeFileSync } from "node:fs";
    export function map(line, ctx) {
      if (line === "b" && !existsSync("/data/tried")) { writeFileSync("/data/tried", ""); throw new Error("once"); }
      ctx.emit(line);
    }`;
  const map = { splitSize: 2, maxPods: 1, speculative: false };
  const job = await space.submit("measured", {
    module,
    map,
    reduce: { tasks: 2, maxPods: 1, speculative: false },
  });
  await job.succeeded();
  await expect.poll(() => sums(before)).toEqual(RISES);

  const names = await api("label/__name__/values");
  const named = [ALERTS, DASHBOARD, "docs/operating.md"].flatMap(metricsIn);
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((name) => !names.includes(name) && !names.includes(`${name}_bucket`))).toEqual([]);
  for (const { title, targets } of JSON.parse(text(DASHBOARD)).panels) {
    for (const { expr } of targets)
      expect(await values(expr.replaceAll("$__rate_interval", "1m")), title).not.toEqual([]);
  }
  const [{ rules }] = (await api("rules")).groups;
  expect(new Set(rules.map(({ health }) => health))).toEqual(new Set(["ok"]));

  for (const pod of await operatorPods()) {
    const page = await scrape(pod);
    await run("promtool", ["check", "metrics"], page);
    expect(page).not.toMatch(new RegExp(`measured|${space.name}`));
  }
});
