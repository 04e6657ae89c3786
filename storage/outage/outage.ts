import { codeOf, JobError, messageOf } from "../../api/job-error.ts";

/** What a socket says of a server that is away, and a network file system of its own server. */
const AWAY_CODES = [
  "EAI_AGAIN",
  "ECONNABORTED",
  "ECONNREFUSED",
  "ECONNRESET",
  "EHOSTDOWN",
  "EHOSTUNREACH",
  "EIO",
  "ENETDOWN",
  "ENETUNREACH",
  "ENOTCONN",
  "ENOTFOUND",
  "EPIPE",
  "ESTALE",
  "ETIMEDOUT",
];
const AWAY_STATUSES = [408, 429, 500, 502, 503, 504];

/** The storage is away or overloaded. That is no fault of the caller, and the same call may work later. */
export class Outage extends JobError {
  constructor(message: string) {
    super("StorageFailed", message);
  }
}

/** A volume went away under a file that was being written. That file must be written anew. */
export class LostWrite extends Outage {}

export function isAwayError(error: unknown): boolean {
  return AWAY_CODES.includes(codeOf(error) ?? "");
}

export function isAwayStatus(status: number | undefined): boolean {
  return status !== undefined && AWAY_STATUSES.includes(status);
}

/** The clients of servers tell an outage themselves. On a volume, only the system's error code does. */
export function asOutage(error: unknown, what: string): Outage | undefined {
  if (error instanceof Outage) return error;
  if (!isAwayError(error)) return undefined;
  return new Outage(`Cannot ${what}: ${messageOf(error)}. Check the volume and its server.`);
}
