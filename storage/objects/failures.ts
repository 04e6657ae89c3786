/** What the errors of Azure and Google Cloud mean for a job. */
import { AttemptError, codeOf, JobError, messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { isAwayError, isAwayStatus, Outage } from "../outage/outage.ts";
import type { Intent } from "./objects.ts";

export interface Cloud {
  name: string;
  /** The next step, when it refuses the credentials and when it has no such bucket. */
  whenDenied: string;
  whenMissing: string;
}

export interface Purpose {
  intent: Intent;
  path: string;
}

export function refusal(cloud: Cloud, { intent, path }: Purpose, status: number, words: string): Error {
  const said = `Cannot ${intent} ${path}: ${cloud.name} answered ${status} (${firstLine(words)}).`;
  if (isAwayStatus(status)) return new Outage(`${said} Check the state of the service.`);
  if (status === 401 || status === 403) return new JobError("StorageFailed", `${said} ${cloud.whenDenied}`);
  if (status === 404) return new JobError("StorageFailed", `${said} ${cloud.whenMissing}`);
  return new AttemptError(`${said} Check the path.`);
}

export function unreachable(cloud: Cloud, { intent, path }: Purpose, error: unknown): Error {
  const cause = firstLine(messageOf(error)) || codeOf(error);
  const advice = "Check that it can be reached from where the job runs.";
  const message = `Cannot ${intent} ${path}: ${cloud.name} does not answer (${cause}). ${advice}`;
  return isAwayError(error) ? new Outage(message) : new AttemptError(message);
}

/** A token service can be away as the store can. */
export function notSignedIn(cloud: Cloud, { intent, path }: Purpose, error: unknown): Error {
  const message = `Cannot ${intent} ${path}: signing in to ${cloud.name} failed (${firstLine(messageOf(error))}). ${cloud.whenDenied}`;
  return isAwayError(error) ? new Outage(message) : new AttemptError(message);
}

function firstLine(text: string): string {
  return clip(text.replace(/\.?(\n.*)?$/s, ""));
}
