import type { Counts } from "./counts.ts";
import type { ProgressMeter } from "./progress.ts";

/** What every part of the engine needs of the attempt that it works for. */
export interface Workspace {
  /** For spills. It is removed when the attempt ends. */
  readonly folder: string;
  readonly counts: Counts;
  readonly progress: ProgressMeter;
  /** A map's output must have the bytes and the digest of version 1, or reducers that have finished would run again. */
  readonly resumesVersion1?: boolean | undefined;
}
