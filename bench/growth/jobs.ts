/** Runs whole jobs at a size and at a tenth of it. */
import type { Contender } from "../contenders.ts";
import { type Measurement, median } from "../measure.ts";
import { runOnce, type Setting } from "../race.ts";
import { type Bounds, printHeader, printRow } from "./bounds.ts";

const SAMPLE_MS = 100;
/** The process of a task that fails is ended right after its peak. */
const REFUSAL_SAMPLE_MS = 20;

export interface SizedJob {
  job: Contender;
  /** A shell command that runs in the output, and succeeds if that is right. */
  check?: string;
  /** The job must fail, with these words. */
  refusal?: string;
}

const WHOSE = { workerBytes: "a worker", appMasterBytes: "the AppMaster" };

export interface MemoryBound {
  of: keyof typeof WHOSE;
  boundBytes: number;
}

export interface GrowthCase {
  /** It names both sizes. */
  title: string;
  /** The larger size, in whatever `jobOf` counts. */
  size: number;
  jobOf(size: number): Promise<SizedJob>;
  memory: MemoryBound[];
  cpuBoundSeconds?: number;
}

export async function growJobs(
  cases: readonly GrowthCase[],
  setting: Setting,
  bounds: Bounds,
): Promise<void> {
  printHeader("Work", "CPU (s)", "Growth", "Memory (MiB), and its bound");
  for (const { title, size, jobOf, memory, cpuBoundSeconds = Number.POSITIVE_INFINITY } of cases) {
    const tenth = Math.ceil((size * setting.scale) / 10);
    const [smallJob, largeJob] = [await jobOf(tenth), await jobOf(10 * tenth)];
    const small: Measurement[] = [];
    const large: Measurement[] = [];
    for (let round = 0; round < setting.runs; round++) {
      small.push(await run(smallJob, setting));
      large.push(await run(largeJob, setting));
    }
    const cpuOf = (runs: Measurement[]): number => median(runs.map(({ cpuSeconds }) => cpuSeconds));
    const peaks = memory.map(({ of, boundBytes }) => {
      const peakOf = (runs: Measurement[]): number => Math.max(...runs.map((each) => each[of]));
      return `${WHOSE[of]}: ${bounds.memory(peakOf(small), peakOf(large), boundBytes)}`;
    });
    printRow(
      title,
      bounds.check(`${cpuOf(small).toFixed(1)}, ${cpuOf(large).toFixed(1)}`, cpuOf(large) <= cpuBoundSeconds),
      bounds.growth(cpuOf(large) / cpuOf(small)),
      peaks.join("; "),
    );
  }
}

function run({ job, check, refusal }: SizedJob, { folder }: Setting): Promise<Measurement> {
  return runOnce(job, folder, check, { sampleMs: refusal ? REFUSAL_SAMPLE_MS : SAMPLE_MS, refusal });
}
