/** What a loop costs in itself: time for each round, and scratch space as the rounds go by. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SAME_LINES } from "./agreement.ts";
import { ours } from "./contenders.ts";
import { Inputs, zipfText } from "./inputs.ts";
import { median } from "./measure.ts";
import { runOnce, type Setting } from "./race.ts";

const FEW_ROUNDS = 10;
const MANY_ROUNDS = 100;

/** The fields of a job that loops so many times, but for its input and output. */
export function loopSpec(maxRounds: number): object {
  return {
    module: { inline: readFileSync("bench/jobs/rounds.js", "utf8") },
    steps: [{ name: "words" }, { name: "again", repeat: { maxRounds } }],
  };
}

/** A long loop's time less a short one's, for each round between them, so that starting the job cancels out. */
export async function reportRoundCost(
  runs: number,
  secondsFor: (rounds: number, run: number) => Promise<number>,
): Promise<void> {
  const costsMs: number[] = [];
  for (let run = 0; run < runs; run++) {
    const shortSeconds = await secondsFor(FEW_ROUNDS, run);
    const longSeconds = await secondsFor(MANY_ROUNDS, run);
    costsMs.push((1000 * (longSeconds - shortSeconds)) / (MANY_ROUNDS - FEW_ROUNDS));
  }
  console.log(`A round over a tiny input: ${median(costsMs).toFixed(0)} ms`);
}

export async function rounds(setting: Setting): Promise<void> {
  const { runs, folder } = setting;
  const path = join(folder, "tiny");
  writeFileSync(path, "a b a\n");
  await reportRoundCost(runs, async (count) => {
    const job = ours({ input: [{ path }], ...loopSpec(count) });
    const { seconds, checked } = await runOnce(job, folder, "cat part-*");
    if (checked !== "a\t2\nb\t1\n") throw new Error(`the loop gave ${JSON.stringify(checked)}`);
    return seconds;
  });
  await reportScratch(setting);
}

/** The job itself counts the bytes, as its first reducer ends, so that both figures are of one point in a round. */
async function reportScratch({ scale, folder }: Setting): Promise<void> {
  const path = await new Inputs(folder).file("text", zipfText, 1e6 * scale);
  const temporary = mkdtempSync(join(folder, "scratch-"));
  const measureAfter = [FEW_ROUNDS, MANY_ROUNDS];
  const job = ours({ input: [{ path }], params: { temporary, measureAfter }, ...loopSpec(MANY_ROUNDS) });
  const command = (output: string): string[] => ["env", `TMPDIR=${temporary}`, ...job.command(output)];
  const { stdout } = await runOnce({ ...job, command }, folder, SAME_LINES.summary);
  rmSync(temporary, { recursive: true });
  for (const count of measureAfter) {
    const bytes = new RegExp(`scratch after ${count}=(\\d+)`).exec(stdout)?.[1];
    if (bytes === undefined) throw new Error(`the job did not count its scratch space:\n${stdout}`);
    console.log(`The workers' scratch space after ${count} rounds: ${bytes} bytes`);
  }
}
