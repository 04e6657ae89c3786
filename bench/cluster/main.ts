/** `npm run bench:cluster`. */
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setup } from "../../test/cluster/install.ts";
import { testcluster } from "../../test/cluster/tools.ts";
import { Inputs } from "../inputs.ts";
import { median } from "../measure.ts";
import { runOnce, type Setting } from "../race.ts";
import { loopSpec, reportRoundCost } from "../rounds.ts";
import { linesOf, totalSort } from "../works.ts";
import { DATA, emptyBatchJob, mapReduceJob, NAMESPACE, secondsOf } from "./jobs.ts";
import { costOf, reportIdleJobs } from "./operator-cost.ts";

const CHECK = "cat part-* | cksum";

export async function onCluster(setting: Setting): Promise<void> {
  await setup();
  await testcluster("namespace", NAMESPACE);
  const lines = await linesOf(new Inputs(setting.folder), "random", setting.scale);
  copyFileSync(lines, join(DATA, "lines"));
  writeFileSync(join(DATA, "tiny"), "a b a\n");
  await sort(lines, await tinyJobs(setting.runs), setting);
  await reportRoundCost(setting.runs, (rounds, run) =>
    secondsOf(mapReduceJob(`loop-${rounds}-${run}`, ["tiny"], loopSpec(rounds))),
  );
  await oneKey(setting.scale);
  await reportIdleJobs(Math.ceil(2000 * setting.scale));
}

/** Returns the median time of ours. */
async function tinyJobs(runs: number): Promise<number> {
  const module = { inline: readFileSync("bench/jobs/word-count.js", "utf8") };
  const rounds: { ours: number; batch: number; cpuMs: number; calls: number }[] = [];
  // The first round is not counted, since each node unpacks the image in it.
  for (let round = 0; round <= 3 * runs; round++) {
    let ours = 0;
    const cost = await costOf(async () => {
      ours = await secondsOf(mapReduceJob(`tiny-${round}`, ["tiny"], { module }));
    });
    const batch = await secondsOf(emptyBatchJob(`empty-${round}`));
    if (round > 0) rounds.push({ ours, batch, ...cost });
  }
  const middle = (of: (round: (typeof rounds)[number]) => number): number => median(rounds.map(of));
  const seconds = middle(({ ours }) => ours);
  const ratio = middle(({ ours, batch }) => ours / batch);
  console.log(`A tiny job: ${seconds.toFixed(2)} s, ${ratio.toFixed(2)} times an empty batch/v1 Job's time`);
  console.log(
    `The operator, for each: ${Math.round(middle(({ cpuMs }) => cpuMs))} ms of CPU, ${middle(({ calls }) => calls)} API calls`,
  );
  return seconds;
}

async function sort(lines: string, startSeconds: number, { runs, folder }: Setting): Promise<void> {
  const pods = { maxPods: availableParallelism() };
  const ratios: number[] = [];
  for (let round = 0; round < runs; round++) {
    const here = await runOnce(totalSort(lines), folder, CHECK);
    const name = `sort-${round}`;
    const seconds = await secondsOf(
      mapReduceJob(name, ["lines"], { sort: { total: true }, map: pods, reduce: pods }),
    );
    const checked = execFileSync("sh", ["-c", CHECK], { cwd: join(DATA, name), encoding: "utf8" });
    if (checked !== here.checked) throw new Error("the cluster gives another output");
    rmSync(join(DATA, name), { recursive: true });
    ratios.push((seconds - startSeconds) / here.seconds);
  }
  console.log(`The sort, less a tiny job's time: ${median(ratios).toFixed(2)} times one machine's time`);
}

async function oneKey(scale: number): Promise<void> {
  const role = { maxPods: 1, maxAttempts: 1, resources: { limits: { memory: "512Mi" } } };
  const module = { inline: readFileSync("bench/jobs/one-key.js", "utf8") };
  const spec = { module, map: role, reduce: { ...role, tasks: 1 } };
  const seconds = await secondsOf(mapReduceJob("one-key", ["lines", "lines"], spec));
  const answer = readFileSync(join(DATA, "one-key/part-00000"), "utf8");
  if (answer !== `all\t${2e9 * scale}\n`) throw new Error(`the one key came to ${answer}`);
  console.log(`One key of ${2 * scale} GB passed through workers of 512 MiB in ${seconds.toFixed(0)} s`);
}
