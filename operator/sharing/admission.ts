/** Which queued jobs may start. */
import type { Admission } from "../core/model.ts";
import { awaitedShortage, type Contender, describeRoom, nameFor, type Room, roomOf } from "./contender.ts";

/** The most jobs that may be active at once. Zero is no cap. */
export interface Caps {
  overall: number;
  perNamespace: number;
}

/** How long a job that stepped aside rests, and how often a job may try out of order. */
const REST_MS = 60_000;

/** `jobs` are in order of seniority. Returns the admission of each that is queued. */
export function admit(jobs: readonly Contender[], caps: Caps, nowMs: number): Map<string, Admission> {
  const admissions = new Map<string, Admission>();
  const seats = new Seats(caps, jobs);
  const line = new Line(jobs, nowMs);
  for (const job of jobs) {
    if (job.isActive) {
      line.pass(job);
      continue;
    }
    const message = seats.objection(job) ?? line.objection(job);
    admissions.set(job.uid, message === undefined ? { is: "go" } : { is: "wait", message });
    if (message !== undefined) continue;
    seats.take(job);
    line.pass({ ...job, startingSinceMs: nowMs });
  }
  return admissions;
}

/** The chart's caps on active jobs. */
class Seats {
  readonly #caps: Caps;
  readonly #byNamespace = new Map<string, number>();
  #overall = 0;

  constructor(caps: Caps, jobs: readonly Contender[]) {
    this.#caps = caps;
    for (const job of jobs) if (job.isActive) this.take(job);
  }

  take({ namespace }: Contender): void {
    this.#overall++;
    this.#byNamespace.set(namespace, (this.#byNamespace.get(namespace) ?? 0) + 1);
  }

  objection({ namespace }: Contender): string | undefined {
    const { overall, perNamespace } = this.#caps;
    if (perNamespace > 0 && (this.#byNamespace.get(namespace) ?? 0) >= perNamespace) {
      return `The job waits for its turn: the namespace is at its limit of ${perNamespace} running at once.`;
    }
    if (overall === 0 || this.#overall < overall) return undefined;
    return `The job waits for its turn: the cluster is at its limit of ${overall} running at once.`;
  }
}

/** Where room is short, jobs start one at a time and in order. It is shown the jobs from the most senior on. */
class Line {
  readonly #nowMs: number;
  readonly #heads = new Map<Room, Contender>();
  /** In each room, the job that has gone longest without a try, and when any was last sent back. */
  readonly #nextToTry = new Map<Room, Contender>();
  readonly #lastRequeueMs = new Map<Room, number>();
  /** Rooms in which a job is trying its luck now. */
  readonly #tried = new Set<Room>();

  constructor(jobs: readonly Contender[], nowMs: number) {
    this.#nowMs = nowMs;
    const lastTryMs = (job: Contender): number => job.requeue?.atMs ?? 0;
    for (const job of jobs) {
      const room = awaitedRoom(job);
      this.#lastRequeueMs.set(room, Math.max(this.#lastRequeueMs.get(room) ?? 0, lastTryMs(job)));
      const next = this.#nextToTry.get(room);
      const hasWaitedLongest = !next || lastTryMs(job) < lastTryMs(next);
      if (!job.isActive && hasWaitedLongest) this.#nextToTry.set(room, job);
      if (this.#isStarting(job)) this.#tried.add(room);
    }
  }

  pass(job: Contender): void {
    // A job that has never lacked room holds nobody up while it starts.
    const isTryingAgain = job.requeue !== undefined && this.#isStarting(job);
    if (!job.starved && !isTryingAgain) return;
    const room = job.starved ? roomOf(job, job.starved.of) : awaitedRoom(job);
    if (this.#heads.has(room)) this.#tried.add(room);
    else this.#heads.set(room, job);
  }

  objection(job: Contender): string | undefined {
    const room = awaitedRoom(job);
    const awaited = describeRoom(job, awaitedShortage(job));
    if (job.requeue?.rests && this.#nowMs - job.requeue.atMs < REST_MS) {
      return `The job waits for ${awaited}, and lets other jobs try first.`;
    }
    const head = this.#heads.get(room);
    if (!head || this.#mayTryOutOfOrder(job, head, room)) return undefined;
    return `The job waits for ${awaited}, behind ${nameFor(job, head)}.`;
  }

  /** What the head lacks may be enough for a smaller job, and only a try can tell. */
  #mayTryOutOfOrder(job: Contender, head: Contender, room: Room): boolean {
    const quietSinceMs = Math.max(head.starved?.sinceMs ?? this.#nowMs, this.#lastRequeueMs.get(room) ?? 0);
    return (
      this.#nextToTry.get(room) === job && !this.#tried.has(room) && this.#nowMs - quietSinceMs >= REST_MS
    );
  }

  #isStarting({ startingSinceMs }: Contender): boolean {
    return startingSinceMs !== undefined && this.#nowMs - startingSinceMs < REST_MS;
  }
}

function awaitedRoom(job: Contender): Room {
  return roomOf(job, awaitedShortage(job));
}
