/** Our own jobs, against the same jobs on the released commit. */
import { join } from "node:path";
import { builtRelease } from "../test/release/release.ts";
import { type Contender, ENTRY_FILE, US } from "./contenders.ts";
import { Inputs } from "./inputs.ts";
import { race, type Setting } from "./race.ts";
import { WORKS } from "./works.ts";

const HEADER =
  "| Work | Program | Time over the release's | Time (s) | The release's (s) | CPU over the release's |\n|---|---|---|---|---|---|";

/** The works that the release can run. */
export const RELEASED_WORKS = Object.entries(WORKS).filter(
  ([, work]) => !work.hasSteps && !work.hasPythonModule && !work.needsPeers,
);

export async function againstRelease(
  names: readonly string[],
  { scale, runs, folder }: Setting,
): Promise<void> {
  const releasedFile = join(builtRelease(), "dist/mapreduce.mjs");
  const onRelease = (job: Contender): Contender => ({
    ...job,
    name: "the release",
    command: (output) => job.command(output).map((word) => (word === ENTRY_FILE ? releasedFile : word)),
  });
  console.log(HEADER);
  for (const [name, work] of RELEASED_WORKS) {
    if (names.length > 0 && !names.includes(name)) continue;
    const all = await work.contenders(new Inputs(folder), scale);
    for (const job of all.filter((contender) => contender.name.startsWith(US))) {
      const [before, now] = await race({ ...work, contenders: [onRelease(job), job], runs, folder });
      if (!before || !now) throw new Error("a contender has no result");
      const figures = [now.ratio, now.seconds, before.seconds, now.cpuSeconds / before.cpuSeconds];
      console.log(`| ${[work.title, job.name, ...figures.map((figure) => figure.toFixed(2))].join(" | ")} |`);
    }
  }
}
