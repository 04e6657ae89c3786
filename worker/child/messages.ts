/** Between a worker's supervisor and a child that runs attempts. Both ends are this same build. */

import type { GroupConfig, JobConfig } from "../../platform/protocol/config.ts";
import type { Intake, MapOutput, Running } from "../../platform/protocol/heartbeat.ts";
import type { PermitRequest, Permits } from "../../platform/protocol/permits.ts";
import type { Assignment, TaskFailure, TaskResult } from "../../platform/protocol/task.ts";
import type { StorageWait } from "../../platform/storage-wait.ts";

export interface RunOrder {
  type: "run";
  assignment: Assignment;
  /** Unset if it is that of the child's last attempt. */
  group: GroupConfig | undefined;
  /** The attempt's own folder. */
  folder: string;
}

export interface ChildSettings {
  type: "settings";
  job: JobConfig;
  token: string;
  pod: string;
  shuffleBytes: number;
  /** The worker's folder, which has the modules and the side files, and the folder of the outputs that it serves. */
  scratch: string;
  outputsFolder: string;
}

export type ToChild =
  | ChildSettings
  | RunOrder
  | { type: "catalog"; outputs: MapOutput[] }
  | { type: "permits"; permits: Permits };

export type Fetching = Partial<Pick<Running, "isShuffling" | "trouble">>;

export type FromChild =
  | { type: "fetching"; fetching: Fetching }
  | { type: "intake"; intake: Intake }
  | { type: "storageWait"; wait: StorageWait | undefined }
  | { type: "askPermits"; request: PermitRequest }
  | { type: "succeeded"; result: TaskResult; isReusable: boolean; holdsShared: boolean }
  | { type: "failed"; failure: TaskFailure };

/** The child's watchdog writes a line to this descriptor whenever the attempt has made progress. */
export const PROGRESS_FD = 4;
