import type { GroupConfig, JobConfig } from "../../platform/protocol/config.ts";
import type { CopyOrder, MapOutput, Running } from "../../platform/protocol/heartbeat.ts";
import type { PermitRequest, Permits } from "../../platform/protocol/permits.ts";
import type { Assignment, Outcome } from "../../platform/protocol/task.ts";
import type { StorageWait } from "../../platform/storage-wait.ts";
import type { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import type { Storage } from "../../storage/storage.ts";

/** All that is needed to start an attempt. */
export interface Launch {
  job: JobConfig;
  group: GroupConfig;
  assignment: Assignment;
}

/** What a supervisor has to run attempts with: child processes and a disk, or the simulator's model of them. */
export interface Executor {
  start(launch: Launch): void;
  /** Stops an attempt, and tells nothing more of it. */
  kill(attempt: string): void;
  /** Gives a reducer news of its maps' outputs. */
  announce(attempt: string, outputs: MapOutput[]): void;
  /** Removes what an attempt left for later tasks. */
  drop(attempt: string): void;
  /** Writes an attempt's output to the staging. It may stop early once `isWanted` is false. */
  copy(order: CopyOrder, job: JobConfig, isWanted: () => boolean): Promise<void>;
  storageOf(job: JobConfig, path: string): Promise<Storage>;
  /** Puts an attempt's result into the checkpoint. It may stop early once `isWanted` is false. */
  upload(attempt: string, name: string, folder: CheckpointFolder, isWanted: () => boolean): Promise<void>;
  /** Removes what was kept for that. */
  dropDraft(attempt: string): void;
  /** Stops all attempts. What they have left stays until `close`. */
  halt(): Promise<void>;
  close(): Promise<void>;
}

export type Change = Partial<Omit<Running, "attempt">>;

export interface ExecutorListener {
  onChange(attempt: string, change: Change): void;
  onStorageWait(attempt: string, wait: StorageWait | undefined): void;
  /** It asks until an AppMaster answers, or the attempt has ended. */
  askPermits(request: PermitRequest, isWanted: () => boolean): Promise<Permits | undefined>;
  onOutcome(outcome: Outcome): void;
}
