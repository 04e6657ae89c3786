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
  | "DependencyFailed"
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

/**
 * A fault of one task that each of its attempts would meet, such as input that is not in its format. The task gets no
 * other attempt. Unlike a `JobError`, it leaves `map.maxFailedTasks` to decide whether the job goes on.
 */
export class PermanentError extends AttemptError {}

/** Not a field of the error, which one of a module's own errors could have by chance. */
const permanentErrors = new WeakSet<Error>();

/** Marks an error of another class as permanent, such as the `RangeError` that a module may catch. */
export function permanent<Fault extends Error>(error: Fault): Fault {
  permanentErrors.add(error);
  return error;
}

export function isPermanent(error: unknown): boolean {
  return error instanceof PermanentError || (error instanceof Error && permanentErrors.has(error));
}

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
