import type { JobSpec } from "../../api/spec.ts";
import type { Progress } from "../../platform/protocol/control.ts";

/** A job to run on this machine, and who follows it. */
export interface LocalJob {
  name: string;
  spec: JobSpec;
  /** The most worker processes, and the default `maxPods` of each role. */
  workers: number;
  /** The step whose result is the output. Default: the last. */
  until?: string | undefined;
  /** How many records of each input the job reads. Default: all. */
  sampleRecords?: number | undefined;
  /** How long one call may wait for a storage that is away. */
  storageWaitSeconds?: number | undefined;
  /** The script that has the `appmaster` and `worker` subcommands. */
  entry: string;
  onProgress(progress: Progress): void;
  /** The job's short report, as JSON. */
  onHistory?: ((text: string) => void) | undefined;
  onLog(line: string): void;
}
