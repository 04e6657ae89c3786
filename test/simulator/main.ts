/** `npm run simulate`. docs/contributing.md explains its commands. */

import assert from "node:assert";
import { Command } from "commander";
import { messageOf } from "../../api/job-error.ts";
import { GIB, MIB } from "../../api/limits.ts";
import { GOOGLE_SIZED, killATenth, MIDDLE_SIZED, runLarge, slowOne } from "./large-jobs.ts";
import { simulate } from "./simulate.ts";
import { AN_HOUR, runOnSpotNodes } from "./spot-nodes.ts";

const program = new Command("npm run simulate --");

program
  .command("seeds [count] [first]", { isDefault: true })
  .description("run many seeds; by default 100,000, from 1")
  .action(async (count = "100000", first = "1") => {
    let broken = 0;
    let seed = Number(first);
    const blame = (error: unknown): void => {
      broken++;
      console.log(`seed ${seed}: ${messageOf(error)}`);
    };
    process.on("unhandledRejection", blame);
    for (; seed < Number(first) + Number(count); seed++) {
      await simulate(seed).catch(blame);
    }
    console.log(`${broken} of ${count} seeds broke an invariant.`);
    process.exitCode = broken === 0 ? 0 : 1;
  });

program
  .command("replay <seed>")
  .description("run one seed, and print all that happens")
  .action(async (seed: string) => void (await simulate(Number(seed), console.log)));

program
  .command("large")
  .description("run 200,000 maps and 5,000 reducers on 2,000 pods, in under 1 GiB")
  .action(async () => {
    const { world, jobMs } = await runLarge(GOOGLE_SIZED);
    const peakBytes = 1024 * process.resourceUsage().maxRSS;
    console.log(
      `${world.workers.size} workers, ${Math.round(jobMs / 1000)} simulated s, ${Math.round(peakBytes / MIB)} MiB at most`,
    );
    assert(peakBytes < GIB, "the simulation must fit in 1 GiB");
  });

program
  .command("mishaps")
  .description("check what lost and slow workers add to a job of 4,000 maps")
  .action(async () => {
    const calmMs = (await runLarge(MIDDLE_SIZED)).jobMs;
    console.log(`undisturbed: ${Math.round(calmMs / 1000)} simulated s`);
    const mishaps = [
      { name: "a tenth killed", mishap: killATenth, mostPercent: 10 },
      { name: "a slow map pod", mishap: slowOne("map"), mostPercent: 15 },
      { name: "a slow reduce pod", mishap: slowOne("reduce"), mostPercent: 15 },
    ];
    for (const { name, mishap, mostPercent } of mishaps) {
      const percent = 100 * ((await runLarge(MIDDLE_SIZED, mishap)).jobMs / calmMs - 1);
      console.log(`${name}: +${percent.toFixed(1)}%`);
      assert(percent <= mostPercent, `${name} must add at most ${mostPercent}%`);
    }
  });

program
  .command("spot [seeds]")
  .description("check what a job of an hour takes when each pod loses its node after ten minutes on average")
  .option("--without", "show the same job without a checkpoint")
  .action(async (seeds = "3", { without }: { without?: boolean }) => {
    const calmMs = (await runOnSpotNodes(AN_HOUR)).jobMs;
    console.log(`undisturbed, without a checkpoint: ${Math.round(calmMs / 1000)} simulated s`);
    const shape = without ? AN_HOUR : { ...AN_HOUR, transferMs: 500 };
    for (let seed = 1; seed <= Number(seeds); seed++) {
      const { jobMs, lostNodes, failure } = await runOnSpotNodes(shape, seed);
      const ratio = jobMs / calmMs;
      console.log(
        `seed ${seed}: ${lostNodes} nodes lost, ${failure ?? "succeeded"} after ${ratio.toFixed(2)} times that`,
      );
      assert(
        without || (failure === undefined && ratio <= 1.3),
        "it must succeed in at most 1.3 times its time",
      );
    }
  });

await program.parseAsync();
