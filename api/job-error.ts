import { clip, LIMITS } from "./limits.ts";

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

export function tooManyMaps(): JobError {
  const advice = "Raise map.splitSize, or the input's linesPerSplit.";
  return new JobError("LimitExceeded", `The job would have over ${LIMITS.mapTasks} map tasks. ${advice}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Whatever is foreseen is thrown as a JobError, so any other error is a bug. */
export function failureOf(error: unknown): JobFailure {
  const trace = error instanceof Error ? error.stack : undefined;
  const { reason, message } =
    error instanceof JobError ? error : new InternalError(trace ?? messageOf(error));
  return { reason, message: clip(message) };
}
