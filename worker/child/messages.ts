/** Between a worker's supervisor and the child that runs its attempts. Both ends are this same build. */
import type { FetchTrouble, MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { Assignment, JobConfig, TaskFailure, TaskResult } from "../../platform/protocol/task.ts";

export interface RunOrder {
  type: "run";
  assignment: Assignment;
  /** The attempt's own folder, and the file that a map's output goes to. */
  folder: string;
  outputPath: string;
}

export interface ChildSettings {
  type: "settings";
  config: JobConfig;
  token: string;
  shuffleBytes: number;
  modulePath: string;
}

export type ToChild = ChildSettings | RunOrder | { type: "catalog"; outputs: MapOutput[] };

export type FromChild =
  | { type: "shuffle"; trouble: FetchTrouble | undefined }
  | { type: "succeeded"; result: TaskResult; isReusable: boolean }
  | { type: "failed"; failure: TaskFailure };

/** The child's watchdog writes a line to this descriptor whenever the attempt has made progress. */
export const PROGRESS_FD = 4;
