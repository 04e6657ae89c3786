import pLimit from "p-limit";
import { messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { Clock } from "../../platform/clock.ts";
import type { Log } from "../../platform/log.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import type { UploadState } from "../../platform/protocol/heartbeat.ts";
import { type RetryPolicy, withRetry } from "../../platform/retry.ts";
import type { StorageWait } from "../../platform/storage-wait.ts";
import { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import { patient } from "../../storage/outage/patient.ts";
import { OutageWaiter } from "../../storage/outage/waiter.ts";
import type { Executor } from "./executor.ts";

/** Each has a page in memory. */
const UPLOADS_AT_ONCE = 2;
/** For an error that is no outage. */
const RETRY: RetryPolicy = { firstMs: 200, longestMs: 1000, tries: 3 };
/** How long a worker that is stopping goes on trying a call. */
const LAST_TRIES_MS = 2000;

export interface UploaderSetup {
  executor: Pick<Executor, "storageOf" | "upload" | "dropDraft">;
  clock: Clock;
  log: Log;
  onWait(wait: StorageWait | undefined): void;
  onEnd(): void;
}

/** Puts a worker's results into the checkpoint, beside its tasks. One that fails costs at most its task's work. */
export class Uploader {
  readonly #setup: UploaderSetup;
  readonly #waiter: OutageWaiter;
  readonly #limit = pLimit(UPLOADS_AT_ONCE);
  readonly #pending = new Set<Promise<void>>();
  #isDropping = false;
  #problem: string | undefined;

  constructor(setup: UploaderSetup) {
    this.#setup = setup;
    this.#waiter = new OutageWaiter(setup.clock, setup.onWait);
  }

  /** Undefined while there is nothing to tell. */
  get state(): UploadState | undefined {
    if (this.#pending.size === 0 && this.#problem === undefined) return undefined;
    return { pending: this.#pending.size, isDropping: this.#isDropping, problem: this.#problem };
  }

  add(job: JobConfig, attempt: string, name: string): void {
    const upload = this.#limit(() => this.#upload(job, attempt, name)).then(() => {
      this.#pending.delete(upload);
      this.#setup.onEnd();
    });
    this.#pending.add(upload);
  }

  /** It is said anew with all orders, since the next AppMaster may have tasks to run after all. */
  setDropping(isDropping: boolean): void {
    this.#isDropping = isDropping;
    this.#waiter.limitMs = isDropping ? 0 : Number.POSITIVE_INFINITY;
  }

  /** For a worker that is told to stop. Whoever told it ends it when its grace period is over. */
  async finish(): Promise<void> {
    this.#waiter.limitMs = Math.min(this.#waiter.limitMs, LAST_TRIES_MS);
    await Promise.all(this.#pending);
  }

  async #upload(job: JobConfig, attempt: string, name: string): Promise<void> {
    const { executor, clock, log } = this.#setup;
    const isWanted = (): boolean => !this.#isDropping;
    let tries = 0;
    const tryOnce = async (): Promise<void> => {
      if (!isWanted() || !job.checkpoint) return;
      const { path } = job.checkpoint;
      const folder = new CheckpointFolder(patient(await executor.storageOf(job, path), this.#waiter), path);
      // Another job's commit, or `mapreduce clean`, may have found the folder empty and removed it.
      if (tries++ > 0) await folder.make();
      await executor.upload(attempt, name, folder, isWanted);
    };
    try {
      await withRetry(clock, RETRY, tryOnce);
    } catch (error) {
      log.warn({ attempt, problem: messageOf(error) }, "could not put a result into the checkpoint");
      if (isWanted()) this.#problem = clip(messageOf(error));
    }
    executor.dropDraft(attempt);
  }
}
