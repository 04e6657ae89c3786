/** What a storage's errors mean to an AppMaster, apart from outages. They must not pass for bugs of ours. */
import { codeOf, JobError, messageOf } from "../../api/job-error.ts";
import type { Clock } from "../../platform/clock.ts";
import { type RetryPolicy, withRetry } from "../../platform/retry.ts";
import { LostWrite } from "../../storage/outage/outage.ts";
import { STORAGE_BACKOFF } from "../../storage/outage/waiter.ts";

const DENIED = ["EACCES", "EPERM", "EROFS"];

/** The storage answered, and refused a call. Another job or AppMaster may have removed a folder just then. */
class StorageError extends JobError {
  constructor(message: string) {
    super("StorageFailed", message);
  }
}

const RETRIES: RetryPolicy = {
  ...STORAGE_BACKOFF,
  tries: 7,
  isPassing: (error) => error instanceof StorageError || error instanceof LostWrite,
};

/** Starts work of several calls over when one is refused, for some seconds. The work must be safe to repeat. */
export function withStorageRetry<Result>(clock: Clock, work: () => Promise<Result>): Promise<Result> {
  return withRetry(clock, RETRIES, work);
}

export function asJobError(error: unknown): JobError {
  if (error instanceof JobError) return error;
  if (!DENIED.includes(codeOf(error) ?? "")) return new StorageError(messageOf(error));
  const advice =
    "The job's user must be able to read its input, and to write and make hard links in its output.";
  return new JobError("StorageFailed", `${messageOf(error)}. ${advice}`);
}
