/** What the operator's leader spends, by its own metrics. */
import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { operatorPods, scrape } from "../../test/cluster/tools.ts";
import { inNamespace, mapReduceJob } from "./jobs.ts";

const IDLE_MS = 30_000;

/** Each adds up the series whose lines start so. */
async function leaderMetrics(): Promise<(start: string) => number> {
  const pages: string[] = await Promise.all(
    (await operatorPods()).map((pod: { metadata: { name: string } }) => scrape(pod)),
  );
  const leaderPage = pages.find((page) => page.includes("\nmapreduce_leader 1"));
  const lines = present(leaderPage, "the metrics page of the operator's leader").split("\n");
  return (start) =>
    lines
      .filter((line) => line.startsWith(start))
      .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

export async function costOf(work: () => Promise<unknown>): Promise<{ cpuMs: number; calls: number }> {
  const before = await leaderMetrics();
  await work();
  const after = await leaderMetrics();
  const rise = (name: string): number => after(name) - before(name);
  return { cpuMs: 1000 * rise("process_cpu_seconds_total"), calls: rise("mapreduce_api_requests_total") };
}

export async function reportIdleJobs(count: number): Promise<void> {
  const report = async (jobs: number): Promise<void> => {
    const { cpuMs, calls } = await costOf(() => sleep(IDLE_MS));
    const mib = Math.round((await leaderMetrics())("process_resident_memory_bytes") / MIB);
    console.log(
      `The operator with ${jobs} suspended jobs: ${mib} MiB, and in 30 s ${calls} API calls and ${Math.round(cpuMs)} ms of CPU`,
    );
  };
  await report(0);
  const items = Array.from({ length: count }, (_, i) =>
    mapReduceJob(`idle-${i}`, ["tiny"], { suspend: true }),
  );
  await inNamespace(["create", "-f", "-"], { apiVersion: "v1", kind: "List", items });
  while ((await leaderMetrics())('mapreduce_jobs{phase="Suspended"}') < count) await sleep(1000);
  // Each job's Event follows its status.
  while ((await costOf(() => sleep(2000))).calls > 5);
  await report(count);
}
