/** `npm run bench -- growth`: each work at two sizes, held to its bounds. */
import { Inputs } from "../inputs.ts";
import type { Setting } from "../race.ts";
import { Bounds } from "./bounds.ts";
import { appMasterCases, recordCases, volumeCases } from "./cases.ts";
import { growJobs } from "./jobs.ts";
import { withMinio } from "./minio.ts";
import { growShuffle } from "./shuffle.ts";

type Part = (setting: Setting, inputs: Inputs, bounds: Bounds) => Promise<void>;

export const GROWTH_PARTS: Record<string, Part> = {
  volume: (setting, inputs, bounds) => growJobs(volumeCases(inputs), setting, bounds),
  records: (setting, inputs, bounds) =>
    withMinio(setting.folder, (bucket) => growJobs(recordCases(inputs, bucket), setting, bounds)),
  appmaster: (setting, inputs, bounds) => growJobs(appMasterCases(inputs), setting, bounds),
  shuffle: growShuffle,
};

export async function growth(names: readonly string[], setting: Setting): Promise<void> {
  const bounds = new Bounds();
  for (const [name, part] of Object.entries(GROWTH_PARTS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    await part(setting, new Inputs(setting.folder), bounds);
    console.log();
  }
  if (bounds.misses === 0) return;
  console.log(`Figures past their bounds: ${bounds.misses}`);
  process.exitCode = 1;
}
