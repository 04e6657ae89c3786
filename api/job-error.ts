import { clip } from "./limits.ts";

/** Why a job failed. It becomes the reason of the `Failed` condition. */
export type FailureReason =
  | "InvalidSpec"
  | "InvalidInput"
  | "InvalidOutput"
  | "InvalidModule"
  | "TaskFailed"
  | "LimitExceeded"
  | "TooManyLosses"
  | "DeadlineExceeded"
  | "WaitedTooLong"
  | "StorageFailed"
  | "InternalError";

export interface JobFailure {
  reason: string;
  message: string;
}

/** A fault that trying again cannot mend. Its message names the cause and the next step. */
export class JobError extends Error {
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.name = "JobError";
    this.reason = reason;
  }
}

/** A bug of ours. */
export class InternalError extends JobError {
  constructor(what: string) {
    super(
      "InternalError",
      `This is a bug in mapreduce-operator, and not in the job. Please report it: ${what}`,
    );
  }
}

/** A fault that costs one attempt. Its message says all, so it is shown without a name or a stack. */
export class AttemptError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function failureOf(error: unknown): JobFailure {
  const reason = error instanceof JobError ? error.reason : "StorageFailed";
  return { reason, message: clip(messageOf(error)) };
}
