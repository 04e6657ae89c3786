/** Runs a work's contenders in turn, round after round, and checks that they agree. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Contender } from "./contenders.ts";
import { type Measurement, measure, median } from "./measure.ts";

export interface Result extends Measurement {
  name: string;
  /** Its time over the first contender's, as the median of the rounds' ratios. */
  ratio: number;
}

export interface Setting {
  scale: number;
  runs: number;
  folder: string;
}

export interface Race {
  contenders: readonly Contender[];
  runs: number;
  isOrdered?: boolean;
  folder: string;
}

export async function race({ contenders, runs, isOrdered, folder }: Race): Promise<Result[]> {
  const answers = new Map<string | undefined, string>();
  const run = async (contender: Contender): Promise<Measurement> => {
    const { checked: answer, ...measurement } = await runOnce(
      contender,
      folder,
      isOrdered ? "cat part-* | cksum" : "cat part-* | sort | cksum",
    );
    if (answer !== (answers.get(contender.answer) ?? answer))
      throw new Error(`${contender.name} gives another output`);
    answers.set(contender.answer, answer);
    return measurement;
  };
  for (const contender of contenders.filter(({ isReference }) => isReference)) await run(contender);
  const timed = contenders.filter(({ isReference }) => !isReference);
  const rounds = timed.map((): Measurement[] => []);
  for (let round = 0; round < runs; round++) {
    for (const [i, contender] of timed.entries()) rounds[i]?.push(await run(contender));
  }
  return rounds.map((own, i) => ({
    name: timed[i]?.name ?? "",
    ratio: median(own.map(({ seconds }, round) => seconds / (rounds[0]?.[round]?.seconds ?? Number.NaN))),
    seconds: median(own.map(({ seconds }) => seconds)),
    cpuSeconds: median(own.map(({ cpuSeconds }) => cpuSeconds)),
    engineSeconds: median(own.map(({ engineSeconds }) => engineSeconds)),
    peakBytes: Math.max(...own.map(({ peakBytes }) => peakBytes)),
    workerBytes: Math.max(...own.map(({ workerBytes }) => workerBytes)),
    stdout: own[0]?.stdout ?? "",
  }));
}

/** `check` is a shell command that runs in the output, and must succeed. */
export async function runOnce(
  contender: Contender,
  folder: string,
  check: string,
): Promise<Measurement & { checked: string }> {
  const place = mkdtempSync(join(folder, "run-"));
  try {
    const output = join(place, "output");
    // What the last contender left unwritten would otherwise land in this one's time.
    execFileSync("sync");
    const measurement = await measure(contender.command(output));
    const options = { cwd: output, env: { ...process.env, LC_ALL: "C" }, encoding: "utf8" } as const;
    return {
      ...measurement,
      checked: execFileSync("bash", ["-o", "pipefail", "-c", check], options),
    };
  } finally {
    rmSync(place, { recursive: true });
  }
}
