import { AttemptError, messageOf } from "../../api/job-error.ts";

/** Not permanent, since the damage may be in one replica or in one read. */
export function damaged(name: string, cause: unknown): AttemptError {
  if (cause instanceof AttemptError) return cause;
  return new AttemptError(`the ${name} is damaged (${messageOf(cause)}). Restore it, or write it again.`);
}
