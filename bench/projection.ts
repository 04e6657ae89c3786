/** Sorts that no machine here can run: measured costs and assumed hardware, fed to the simulator. */
import { defaultReducers, defaultSplitBytes } from "../api/defaults.ts";
import { MIB } from "../api/limits.ts";
import { parseReport, REPORT_FILE } from "../api/report.ts";
import { MIDDLE_SIZED, runLarge } from "../test/simulator/large-jobs.ts";
import { MIN_WINDOW_BYTES } from "../worker/engine/merge/merge-passes.ts";
import { DEFAULT_SHUFFLE_BYTES } from "../worker/supervisor/memory-budget.ts";
import { MERGE_SHARE } from "../worker/task/reduce-task.ts";
import { type Contender, ours } from "./contenders.ts";
import { Inputs } from "./inputs.ts";
import { runOnce, type Setting } from "./race.ts";
import { linesOf } from "./works.ts";

/** Assumed. A pod has one core, and its share of a node's 10 Gbit/s and 1 GB/s of disk, which ten pods use. */
const NETWORK_BYTES_PER_MS = 125_000;
const DISK_BYTES_PER_MS = 100_000;
const MERGE_BYTES = DEFAULT_SHUFFLE_BYTES * MERGE_SHARE;
/** How many runs a reducer merges at once. */
const FAN_IN = MERGE_BYTES / MIN_WINDOW_BYTES;
const MANY = { maps: 2000, reducers: 200 };

/** In milliseconds of CPU. A segment is one map's output for one reducer. */
interface Costs {
  mapByte: number;
  reduceByte: number;
  segment: number;
}

export async function projection({ scale, folder }: Setting): Promise<void> {
  const costs = await measureCosts(new Inputs(folder), scale, folder);
  const [map, reduce] = [costs.mapByte, costs.reduceByte].map((ms) => (ms * 1e6).toFixed(2));
  console.log(
    `Measured CPU: ${map} s a GB to map, ${reduce} s to reduce, ${(costs.segment * 1000).toFixed(0)} µs a segment.`,
  );

  const { ledger } = await runLarge({ ...MIDDLE_SIZED, ...MANY, podsPerRole: 50 });
  console.log(
    `Simulated: 2,000 maps by 200 reducers on 50 map pods make ${ledger.shuffleRequests} shuffle requests.\n`,
  );

  console.log(
    "| Projection | Pods of each role | Maps × reducers | Time | A map's limit | A reducer's limit |",
  );
  console.log("|---|---|---|---|---|---|");
  console.log(await project("1 TB", 1e12, 100, costs));
  console.log(await project("100 TB", 1e14, 1000, costs));
}

async function measureCosts(inputs: Inputs, scale: number, folder: string): Promise<Costs> {
  const run = async (contender: Contender): Promise<{ cpuMs: number; mapShare: number }> => {
    const { cpuSeconds, checked } = await runOnce(contender, folder, `cat _history/*/${REPORT_FILE}`);
    const { attempts } = parseReport(checked, "the job's report");
    const busyMs = (role?: string): number =>
      attempts
        .filter((attempt) => attempt.role === (role ?? attempt.role))
        .reduce((sum, { startMs, endMs, waitedMs = 0 }) => sum + endMs - startMs - waitedMs, 0);
    return { cpuMs: 1000 * cpuSeconds, mapShare: busyMs("map") / busyMs() };
  };
  const sort = await run(ours({ input: [{ path: await linesOf(inputs, "random", scale) }] }));
  // The same 100 MB and the same maps, for many reducers and for one.
  const input = [{ path: await linesOf(inputs, "random", scale / 10) }];
  const map = { splitSize: Math.ceil((1e8 * scale) / MANY.maps) };
  const many = await run(ours({ input, map, reduce: { tasks: MANY.reducers } }));
  const one = await run(ours({ input, map, reduce: { tasks: 1 } }));
  return {
    mapByte: (sort.cpuMs * sort.mapShare) / (1e9 * scale),
    reduceByte: (sort.cpuMs * (1 - sort.mapShare)) / (1e9 * scale),
    segment: (many.cpuMs - one.cpuMs) / (MANY.maps * (MANY.reducers - 1)),
  };
}

/** A task takes as long as its slowest resource needs. Each pass of a merge counts as much as a whole reduce. */
async function project(title: string, bytes: number, podsPerRole: number, costs: Costs): Promise<string> {
  const [maps, reducers] = [Math.ceil(bytes / defaultSplitBytes(bytes)), defaultReducers(bytes)];
  const [mapBytes, reduceBytes] = [bytes / maps, bytes / reducers];
  const mapPasses = mapBytes > 64 * MIB ? 1 : 0;
  const onDiskBytes = Math.max(reduceBytes - (DEFAULT_SHUFFLE_BYTES - MERGE_BYTES), 0);
  const passes = Math.max(Math.ceil(Math.log((maps * onDiskBytes) / reduceBytes) / Math.log(FAN_IN)), 1);
  const map = slowest({
    CPU: mapBytes * (costs.mapByte + mapPasses * costs.reduceByte),
    network: mapBytes / NETWORK_BYTES_PER_MS,
    disk: ((1 + 2 * mapPasses) * mapBytes) / DISK_BYTES_PER_MS,
  });
  const reduce = slowest({
    CPU: (reduceBytes + (passes - 1) * onDiskBytes) * costs.reduceByte + maps * costs.segment,
    // The shuffle comes in, and then the part goes out.
    network: (2 * reduceBytes) / NETWORK_BYTES_PER_MS,
    disk: (2 * passes * onDiskBytes) / DISK_BYTES_PER_MS,
  });
  const { jobMs } = await runLarge({
    maps,
    reducers,
    podsPerRole,
    mapMs: map.ms,
    reduceMs: reduce.ms,
    isBulk: true,
  });
  const cells = [
    title,
    podsPerRole,
    `${maps} × ${reducers}`,
    `${Math.round(jobMs / 60_000)} min`,
    map.text,
    reduce.text,
  ];
  return `| ${cells.join(" | ")} |`;
}

function slowest(needsMs: Record<string, number>): { ms: number; text: string } {
  const needs = Object.entries(needsMs).sort(([, a], [, b]) => b - a);
  return {
    ms: Math.round(needs[0]?.[1] ?? 0),
    text: needs.map(([name, ms]) => `${name} ${(ms / 1000).toFixed(1)} s`).join(", "),
  };
}
