import type { Counts } from "./counts.ts";
import type { ProgressMeter } from "./progress.ts";

/** What every part of the engine needs of the attempt that it works for. */
export interface Workspace {
  /** For spills. It is removed when the attempt ends. */
  readonly folder: string;
  readonly counts: Counts;
  readonly progress: ProgressMeter;
}
