/** Runs a work's contenders in turn, round after round, and checks that they agree. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { present } from "../platform/assert.ts";
import { type Agreement, SAME_LINES } from "./agreement.ts";
import type { Contender } from "./contenders.ts";
import { type Measurement, type MeasureOptions, measure, median } from "./measure.ts";

const MAX_SUMMARY_BYTES = 2 ** 29;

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
  /** Default: the same lines, in any order. */
  agreement?: Agreement;
  folder: string;
}

export async function race({ contenders, runs, agreement = SAME_LINES, folder }: Race): Promise<Result[]> {
  const answers = new Map<string | undefined, string>();
  const run = async (contender: Contender): Promise<Measurement> => {
    const { checked, ...measurement } = await runOnce(contender, folder, agreement.summary);
    const expected = answers.get(contender.answer);
    if (expected === undefined) answers.set(contender.answer, checked);
    else if (!agreement.holds(expected, checked)) throw new Error(`${contender.name} gives another output`);
    return measurement;
  };
  for (const contender of contenders.filter(({ isReference }) => isReference)) await run(contender);
  const timed = contenders.filter(({ isReference }) => !isReference);
  const entries = timed.map((contender) => ({ contender, own: [] as Measurement[] }));
  for (let round = 0; round < runs; round++) {
    for (const { contender, own } of entries) own.push(await run(contender));
  }
  const firstSecondsIn = (round: number): number =>
    present(entries[0]?.own[round], "the first contender's run").seconds;
  return entries.map(({ contender, own }) => ({
    name: contender.name,
    ratio: median(own.map(({ seconds }, round) => seconds / firstSecondsIn(round))),
    seconds: median(own.map(({ seconds }) => seconds)),
    cpuSeconds: median(own.map(({ cpuSeconds }) => cpuSeconds)),
    engineSeconds: median(own.map(({ engineSeconds }) => engineSeconds)),
    peakBytes: Math.max(...own.map(({ peakBytes }) => peakBytes)),
    workerBytes: Math.max(...own.map(({ workerBytes }) => workerBytes)),
    appMasterBytes: Math.max(...own.map(({ appMasterBytes }) => appMasterBytes)),
    stdout: own[0]?.stdout ?? "",
  }));
}

/** `check` is a shell command that runs in the output, and must succeed. */
export async function runOnce(
  contender: Contender,
  folder: string,
  check: string | undefined,
  measureOptions?: MeasureOptions,
): Promise<Measurement & { checked: string }> {
  const place = mkdtempSync(join(folder, "run-"));
  try {
    const output = join(place, "output");
    // What the last contender left unwritten would otherwise land in this one's time.
    execFileSync("sync");
    const measurement = await measure(contender.command(output), measureOptions);
    if (check === undefined) return { ...measurement, checked: "" };
    const options = {
      cwd: output,
      env: { ...process.env, LC_ALL: "C" },
      encoding: "utf8",
      maxBuffer: MAX_SUMMARY_BYTES,
    } as const;
    return {
      ...measurement,
      checked: execFileSync("bash", ["-o", "pipefail", "-c", check], options),
    };
  } finally {
    rmSync(place, { recursive: true });
  }
}
