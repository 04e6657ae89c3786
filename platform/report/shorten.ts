import { clip, KIB, LIMITS } from "../../api/limits.ts";
import type { AttemptRecord, Batch, JobReport, LoopRecord } from "../../api/report.ts";
import { isOrdinary, workMs } from "./analysis.ts";

/** For the numbers in `omitted`, and for the message that `withStatus` may add. */
const RESERVE_BYTES = 32 * KIB;
/** For a row of each step, which `withStatus` may add or lengthen. */
const STEPS_BYTES = LIMITS.steps * (LIMITS.stepNameChars + 160);
const PATH_CHARS = 500;
/** Over all loops. A curve needs no more points. */
const LOOP_ROUNDS = 1000;

/**
 * Cuts a report to `LIMITS.shortReportBytes` of JSON. Each kind of thing first gets a share of the room, so that
 * a flood of one leaves the others in. Its time grows with the attempts, but it encodes only those that it keeps.
 */
export function shortenReport(full: JobReport): JobReport {
  const lists = {
    inputs: [],
    warnings: [],
    counters: [],
    attempts: [],
    batches: [],
    reducers: [],
    skew: [],
    loops: [],
  };
  const bare = { ...full, ...lists, output: clip(full.output, LIMITS.pathChars) };
  const fixedBytes = RESERVE_BYTES + STEPS_BYTES + sizeOf({ ...bare, steps: undefined });
  const room = new Room(LIMITS.shortReportBytes - fixedBytes);
  const paths = full.inputs.map((path) => clip(path, PATH_CHARS));
  const inputs = room.take(paths, 0.02);
  const warnings = room.take(full.warnings, 0.1);
  const skew = full.skew && room.take(full.skew, 0.1);
  const thinned = full.loops?.map((loop, _, all) => withFewerRounds(loop, LOOP_ROUNDS / all.length));
  const loops = thinned && room.take(thinned, 0.2);
  const counters = room.take(full.counters, 0.25);
  const largestFirst = full.reducers.toSorted((a, b) => b[1] - a[1]);
  const reducers = room.take(largestFirst, 0.3).sort((a, b) => a[0] - b[0]);
  const { attempts, batches, lostLogs, lostInputs } = chooseAttempts(full, room);
  const { omitted } = full;
  // A count of zero is left out of the report.
  const plus = (before: number | undefined, more: number): number | undefined =>
    (before ?? 0) + more || undefined;
  return {
    ...bare,
    inputs,
    warnings,
    skew,
    loops,
    counters,
    reducers,
    attempts,
    batches: batches.length > 0 ? batches : undefined,
    omitted: {
      attempts: plus(omitted.attempts, full.attempts.length - attempts.length),
      logs: plus(omitted.logs, lostLogs),
      inputs: plus(omitted.inputs, lostInputs),
      reducers: plus(omitted.reducers, full.reducers.length - reducers.length),
      counters: plus(omitted.counters, full.counters.length - counters.length),
    },
  };
}

/** Every so many rounds, with the first and the last. */
function withFewerRounds(loop: LoopRecord, most: number): LoopRecord {
  const stride = Math.ceil(loop.rounds.length / most);
  const last = loop.rounds.length - 1;
  return { ...loop, rounds: loop.rounds.filter((_, index) => index % stride === 0 || index === last) };
}

function chooseAttempts(
  full: JobReport,
  room: Room,
): { attempts: AttemptRecord[]; batches: Batch[]; lostLogs: number; lostInputs: number } {
  const all = full.attempts;
  const kept = new Map<AttemptRecord, AttemptRecord>();
  /** A log is dropped before an attempt is, except a failure's. */
  const keep = (candidates: readonly AttemptRecord[], share: number): void => {
    const briefly = (attempt: AttemptRecord): AttemptRecord => ({
      ...attempt,
      otherInputs: undefined,
      log: attempt.outcome === "failed" ? attempt.log : undefined,
    });
    const fresh = candidates.filter((attempt) => !kept.has(attempt));
    for (const attempt of room.take(fresh, share, briefly)) kept.set(attempt, briefly(attempt));
  };
  const notable = all.filter((attempt) => !isOrdinary(attempt));
  // The last failure is the one that ended the job, and the first is often the cause of the rest.
  const failed = notable.filter(({ outcome }) => outcome === "failed").sort((a, b) => b.endMs - a.endMs);
  keep([...new Set([...failed.slice(0, 1), ...failed.slice(-1), ...failed])], 0.4);
  const stragglers = notable.filter(({ isStraggler }) => isStraggler).sort((a, b) => workMs(b) - workMs(a));
  keep(stragglers, 0.2);
  const backups = notable.filter(({ isBackup }) => isBackup);
  keep(backups, 0.2);
  const running = notable.filter(({ outcome }) => outcome === "running");
  keep(running, 0.3);
  keep(notable.filter(({ outcome }) => outcome !== "failed").reverse(), 0.4);

  const rest = all.filter((attempt) => !kept.has(attempt));
  // All or none, since a timeline with some of them would show idle pods that were not.
  const fitsWhole = room.fits(rest, withoutDetails);
  const batches = fitsWhole ? [] : room.take(batchesOf(rest), 0.7);
  if (fitsWhole)
    for (const attempt of room.take(rest, 1, withoutDetails)) kept.set(attempt, withoutDetails(attempt));

  /** Gives the attempts some of their details back, for as long as there is room. */
  const restore = (detailsOf: (attempt: AttemptRecord) => Partial<AttemptRecord>): void => {
    const lacking = [...kept].filter(([whole, brief]) => sizeOf(detailsOf(whole)) > sizeOf(detailsOf(brief)));
    for (const [whole, brief] of room.take(lacking, 1, ([whole]) => detailsOf(whole)))
      kept.set(whole, { ...brief, ...detailsOf(whole) });
  };
  restore(({ log }) => ({ log }));
  restore(({ input, otherInputs }) => ({ input, otherInputs }));
  const attempts = all.flatMap((attempt) => kept.get(attempt) ?? []);
  const logsIn = (list: readonly AttemptRecord[]): number => list.filter(({ log }) => log).length;
  const lostInputs = [...kept].filter(
    ([whole, brief]) => whole.input !== brief.input || whole.otherInputs !== brief.otherInputs,
  ).length;
  return { attempts, batches, lostLogs: logsIn(all) - logsIn(attempts), lostInputs };
}

function withoutDetails(attempt: AttemptRecord): AttemptRecord {
  return { ...attempt, log: undefined, input: undefined, otherInputs: undefined };
}

function batchesOf(attempts: readonly AttemptRecord[]): Batch[] {
  const batches = { map: new Map<string, Batch>(), reduce: new Map<string, Batch>() };
  for (const { role, pod, node, startMs, endMs } of attempts) {
    const batch = batches[role].get(pod) ?? { role, pod, node, startMs, endMs, attempts: 0 };
    batch.endMs = Math.max(batch.endMs, endMs);
    batch.attempts++;
    batches[role].set(pod, batch);
  }
  return [...batches.map.values(), ...batches.reduce.values()];
}

class Room {
  #bytes: number;

  constructor(bytes: number) {
    this.#bytes = bytes;
  }

  /** The first items, as many as fit in a share of what is left. `stored` is what is kept of one. */
  take<Item>(
    items: readonly Item[],
    share: number,
    stored: (item: Item) => unknown = (item) => item,
  ): Item[] {
    const { count, bytes } = measure(items, this.#bytes * share, stored);
    this.#bytes -= bytes;
    return items.slice(0, count);
  }

  fits<Item>(items: readonly Item[], stored: (item: Item) => unknown): boolean {
    return measure(items, this.#bytes, stored).count === items.length;
  }
}

function measure<Item>(
  items: readonly Item[],
  maxBytes: number,
  stored: (item: Item) => unknown,
): { count: number; bytes: number } {
  let count = 0;
  let bytes = 0;
  for (const item of items) {
    const more = sizeOf(stored(item)) + ",".length;
    if (bytes + more > maxBytes) break;
    bytes += more;
    count++;
  }
  return { count, bytes };
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
