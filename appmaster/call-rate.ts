import type { PermitRequest, Permits } from "../platform/protocol/permits.ts";

/** No task gets more than this much of the job's rate at once, so one that dies wastes little. */
const MOST_GRANTED_MS = 100;
/** A moment in which nobody asked can be made up for, since a task asks for its next permit only once it has used the last. */
const CATCH_UP_MS = 50;

/** Books the moments at which a job's calls may start. Tasks take turns, so those that ask share the whole rate. */
export class CallRate {
  #nextMs = Number.NEGATIVE_INFINITY;

  grant({ callsPerSecond, wanted }: PermitRequest, nowMs: number): Permits {
    const intervalMs = 1000 / callsPerSecond;
    const count = Math.min(wanted, Math.ceil(MOST_GRANTED_MS / intervalMs));
    const startMs = Math.max(this.#nextMs, nowMs - CATCH_UP_MS);
    this.#nextMs = startMs + count * intervalMs;
    return { waitMs: Math.max(startMs - nowMs, 0), count };
  }
}
