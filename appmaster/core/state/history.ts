/** The record of attempts, from which reports are made. No decision depends on it. */
import { TASK_GROUP, type TaskCounter } from "../../../api/counters.ts";
import { LIMITS } from "../../../api/limits.ts";
import type { AttemptRecord, HotKey, LoopRecord, ReducerRow } from "../../../api/report.ts";
import type { AttemptRef, Outcome, TaskResult } from "../../../platform/protocol/task.ts";
import { isOrdinary, markIfSlow, successesByStage, usualTimes } from "../../../platform/report/analysis.ts";
import type { Placing } from "../events.ts";
import type { RoundEnd } from "../stage-spec.ts";
import type { Group, Stage } from "./model.ts";

/** Of a loop, the first round and so many of the latest are kept whole. */
const ROUNDS_KEPT = 5;
/** Of the rounds between those, so many attempts that stand out. */
const REMNANTS_KEPT = 1000;

/** A reducer's hot keys reach the report only if it is skewed. */
export interface Entry extends AttemptRecord {
  hotKeys?: HotKey[] | undefined;
}

export interface Kill {
  cause: string;
  log?: string | undefined;
}

export interface Ending {
  stage: Stage;
  node: string;
  placing: Placing;
}

export class History {
  /** For the latest stage of reducers, by task. */
  readonly reducers = new Map<number, ReducerRow>();
  readonly omitted = { loopAttempts: 0, logs: 0 };
  /** What is left of the rounds that are not kept whole. */
  readonly remnants: Entry[] = [];
  /** By the step that has the `repeat`. */
  readonly loops = new Map<string, LoopRecord>();
  /** By id, since a successor may take up an attempt that its predecessor had killed. */
  readonly #whole = new Map<Group, Map<string, Entry>>();
  /** Apart, so that chatty tasks which succeed or are killed leave room for those that fail. */
  readonly #logRoom: Record<AttemptRecord["outcome"], number> = {
    succeeded: LIMITS.jobLogChars,
    failed: LIMITS.jobLogChars,
    killed: LIMITS.jobLogChars,
    running: 0,
  };
  #latest: Group | undefined;

  get records(): Entry[] {
    return [...this.#whole.values()].flatMap((records) => [...records.values()]).concat(this.remnants);
  }

  /** Makes room for a new group by thinning an older round of its loop. */
  begin(group: Group): void {
    this.#whole.set(group, new Map());
    const { kind, step, round = 0 } = group.spec.stages[0].place;
    if (kind !== "map") return;
    this.#latest = group;
    this.reducers.clear();
    for (const [old, records] of this.#whole) {
      const { step: oldStep, round: oldRound = 0 } = old.spec.stages[0].place;
      if (oldStep !== step || oldRound === 0 || oldRound > round - ROUNDS_KEPT) continue;
      this.#whole.delete(old);
      // Once the ordinary attempts are gone, nothing could show which were slow.
      const usualMs = usualTimes(successesByStage([...records.values()]));
      for (const record of records.values()) this.#thin(markIfSlow(record, usualMs));
    }
  }

  /** Returns the outcome as it is worth keeping: without a log for which there is no room. */
  addOutcome(outcome: Outcome, ending: Ending): Outcome {
    const { stage } = ending;
    // A planning task that succeeds leaves nothing that a user would look for, unless it ran their map on a sample.
    const isQuiet = stage.spec.output === "answer" && stage.spec.place.kind !== "keys";
    if ("result" in outcome && isQuiet) return { ...outcome, log: undefined };
    const kind = "result" in outcome ? "succeeded" : "failed";
    const record = recordOf(outcome.attempt, ending, kind);
    if ("result" in outcome) this.#measure(stage, record, outcome.result);
    else record.cause = outcome.failure.message;
    const log = this.#roomFor(outcome.log, kind);
    if (log) record.log = log;
    this.#add(stage, record);
    return { ...outcome, log };
  }

  /** Returns the log, if there is room for it. */
  addKill(ref: AttemptRef, ending: Ending, kill: Kill): string | undefined {
    const log = this.#roomFor(kill.log, "killed");
    this.#add(ending.stage, { ...recordOf(ref, ending, "killed"), cause: kill.cause, log });
    return log;
  }

  addRound({ loop, round, total }: RoundEnd): void {
    const record = this.loops.get(loop.step) ?? { ...loop, rounds: [] };
    // JSON has no way to write a sum that has overflowed.
    if (Number.isFinite(total)) record.rounds.push([round, total]);
    this.loops.set(loop.step, record);
  }

  /** For an attempt that turns out to be running still. */
  forget(stage: Stage, { id }: AttemptRef): void {
    this.#whole.get(stage.group)?.delete(id);
  }

  #add({ group }: Stage, record: AttemptRecord): void {
    const records = this.#whole.get(group);
    if (records) records.set(record.id, record);
    else this.#thin(record);
  }

  #thin(record: AttemptRecord): void {
    if (isOrdinary(record)) this.#omit(record);
    else this.remnants.push(record);
    // The oldest goes, since the latest failure may be the one that ends the job.
    for (const oldest of this.remnants.splice(0, this.remnants.length - REMNANTS_KEPT)) this.#omit(oldest);
  }

  #omit({ outcome, log = "" }: AttemptRecord): void {
    this.omitted.loopAttempts++;
    this.#logRoom[outcome] += log.length;
  }

  #roomFor(log: string | undefined, kind: AttemptRecord["outcome"]): string | undefined {
    if (!log) return undefined;
    if (log.length > this.#logRoom[kind]) {
      this.omitted.logs++;
      return undefined;
    }
    this.#logRoom[kind] -= log.length;
    return log;
  }

  #measure({ group }: Stage, record: Entry, { counters, hotKeys }: TaskResult): void {
    const count = (wanted: TaskCounter): number =>
      counters.find(([counterGroup, name]) => counterGroup === TASK_GROUP && name === wanted)?.[2] ?? 0;
    const isMap = record.role === "map";
    record.percent = undefined;
    record.bytes = count(isMap ? "BYTES_READ" : "REDUCE_SHUFFLE_BYTES");
    record.records = count(isMap ? "MAP_INPUT_RECORDS" : "REDUCE_INPUT_RECORDS");
    if (hotKeys) record.hotKeys = hotKeys;
    if (isMap || group !== this.#latest) return;
    this.reducers.set(record.task, [record.task, record.bytes, record.records, count("REDUCE_INPUT_GROUPS")]);
  }
}

export function recordOf(
  { id, role, index: task, number, isRestore }: AttemptRef,
  { stage, node, placing }: Ending,
  outcome: AttemptRecord["outcome"],
): AttemptRecord {
  const { step, round, kind } = stage.spec.place;
  const purpose = kind === "map" || kind === "reduce" ? undefined : kind;
  const { pod, startMs, endMs, waitedMs, percent, isBackup } = placing;
  return {
    id,
    role,
    task,
    step,
    round,
    purpose,
    number,
    pod,
    node,
    startMs,
    endMs,
    waitedMs,
    outcome,
    percent,
    isBackup,
    isRestore,
  };
}
