import { InternalError } from "../api/job-error.ts";

/** States what must be true. If it is not, the job fails as an `InternalError`, and never goes on with a guess. */
export function assert(holds: unknown, what: string): asserts holds {
  if (!holds) throw new InternalError(`expected that ${what}`);
}

/** A value that cannot be missing, such as an item at an index that was checked before. */
export function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new InternalError(`${what} is missing`);
  return value;
}
