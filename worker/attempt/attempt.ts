import { join } from "node:path";
import { type CounterRow, TASK_GROUP } from "../../api/counters.ts";
import { permanent } from "../../api/job-error.ts";
import type { Context } from "../../api/module.ts";
import type { FunctionName } from "../../api/names.ts";
import type { TaskConfig } from "../../platform/protocol/config.ts";
import type { Fact } from "../../platform/protocol/result-names.ts";
import type { Assignment, TaskResult } from "../../platform/protocol/task.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { draftOf } from "../checkpoint/draft.ts";
import { FileCopies } from "../checkpoint/file-copies.ts";
import { type Counts, zeroCounts } from "../engine/counts.ts";
import { countChangesIn } from "../engine/encoding/changes.ts";
import { InvalidDataError } from "../engine/encoding/data.ts";
import { forgetLayouts } from "../engine/encoding/layouts.ts";
import { makeRoomForShapes } from "../engine/encoding/shapes.ts";
import type { FieldSink } from "../engine/field.ts";
import type { Fold } from "../engine/merge/balanced-fold.ts";
import type { ProgressMeter } from "../engine/progress.ts";
import type { KeyRules } from "../engine/sort/key-rules.ts";
import type { Workspace } from "../engine/workspace.ts";
import type { CellRow } from "../formats/cell-row.ts";
import { BadRecords } from "./bad-records.ts";
import { folderIn } from "./folders.ts";
import { keyRulesOf } from "./key-rules.ts";
import type { Link } from "./link.ts";
import { storageOfAttempt } from "./storage.ts";
import { UserCounters } from "./user-counters.ts";
import type { UserModule } from "./user-module.ts";

/** Where a task's records go: into the shuffle, or into a part. */
export interface Emitter extends FieldSink {
  emit(key: unknown, value: unknown): void;
  write?(row: unknown, folder?: string): void;
  /** Set if the format can take a row cell by cell. It returns false for one that must come through `write`. */
  readonly writeCells?: ((row: CellRow) => boolean) | undefined;
}

/** What a task adds to its counters. */
export type Product = Partial<Omit<TaskResult, "counters">>;

type BaseContext = Pick<Context, "role" | "task" | "params" | "count" | "progress">;

export interface AttemptSetup {
  config: TaskConfig;
  assignment: Assignment;
  folder: string;
  shuffleBytes: number;
  progress: ProgressMeter;
  link: Link;
}

/** One attempt at one task: what it was given, what it has counted, and where it stands. */
export class Attempt implements Workspace {
  readonly config: TaskConfig;
  readonly assignment: Assignment;
  readonly folder: string;
  /** What a reducer may use. It changes how much goes to disk, and never the result. */
  readonly shuffleBytes: number;
  readonly progress: ProgressMeter;
  readonly link: Link;
  /** The file for what it leaves to later tasks. */
  readonly outputPath: string;
  readonly keyRules: KeyRules;
  readonly resumesVersion1: boolean | undefined;
  readonly storageFor: StorageResolver;
  readonly counts: Counts = zeroCounts();
  readonly userCounters = new UserCounters();
  readonly badRecords: BadRecords = new BadRecords(this);
  readonly context: BaseContext;
  /** What its code has learnt beyond its input, on which its result may therefore depend. */
  readonly usedFacts = new Set<Fact>();
  /** Set if its result is to go into a checkpoint. */
  readonly fileCopies: FileCopies | undefined;
  module: UserModule = {};
  /** Set if a process of another language keeps values of `ctx.shared`. */
  holdsShared = false;
  /** Names the record at hand, for the message if the attempt fails. */
  place: (() => string) | undefined;
  #fault: { error: unknown } | undefined;
  #isSealed = false;
  #isCombining = false;
  #hasCombineFailed = false;

  constructor(setup: AttemptSetup) {
    this.config = setup.config;
    this.assignment = setup.assignment;
    this.folder = setup.folder;
    this.shuffleBytes = setup.shuffleBytes;
    this.progress = setup.progress;
    this.link = setup.link;
    this.outputPath = join(setup.link.outputsFolder, setup.assignment.attempt.id);
    this.keyRules = keyRulesOf(setup.config);
    this.resumesVersion1 = setup.config.resumesVersion1;
    this.storageFor = storageOfAttempt(setup.config, setup.progress, setup.link);
    const { key, attempt } = setup.assignment;
    this.fileCopies = key && new FileCopies(draftOf(setup.link.outputsFolder, attempt.id));
    this.context = this.#baseContext();
    countChangesIn(this.counts);
    forgetLayouts();
    makeRoomForShapes();
  }

  /** Whether the step's module has this function, in any language. */
  has(name: FunctionName): boolean {
    const { module } = this;
    return module.foreign ? module.foreign.functions.includes(name) : module[name] !== undefined;
  }

  /** Under a checkpoint, reading one of these fields of `holder` counts as using the fact. */
  noting<Holder extends object>(fact: Fact, holder: Holder, fields: readonly (keyof Holder)[]): Holder {
    if (!this.assignment.key) return holder;
    for (const field of fields) {
      let value = holder[field];
      const get = (): Holder[keyof Holder] => {
        this.usedFacts.add(fact);
        return value;
      };
      const set = (given: Holder[keyof Holder]): void => {
        value = given;
      };
      Object.defineProperty(holder, field, { get, set });
    }
    return holder;
  }

  /** The part of `ctx` that makes no records. Its functions are closures, so they may be destructured. */
  #baseContext(): BaseContext {
    const { id, role, index, number } = this.assignment.attempt;
    const { progress, userCounters } = this;
    return {
      role,
      task: this.noting("index", { id, index, attempt: number }, ["id", "index"]),
      params: JSON.parse(this.config.params),
      count: (name, amount = 1, group = "user") => {
        userCounters.add(group, name, amount);
        progress.beat();
      },
      progress: () => progress.beat(),
    };
  }

  /** The part of `ctx` that makes records. */
  outlets(emitter: Omit<Emitter, "put">): Pick<Context, "emit" | "write"> {
    const { progress } = this;
    return {
      emit: (key, value) => {
        this.#checkOpen();
        try {
          emitter.emit(key, value);
        } catch (error) {
          throw this.noteFault(error);
        }
        progress.beat();
      },
      write: (row, options) => {
        this.#checkOpen();
        if (!emitter.write)
          throw permanent(
            new TypeError("only the last stage can write. Use emit, or set reduce.tasks to 0."),
          );
        try {
          emitter.write(row, folderIn(options));
        } catch (error) {
          throw this.noteFault(error);
        }
        progress.beat();
      },
    };
  }

  #checkOpen(): void {
    if (this.#isSealed) throw tooLate();
    if (this.#isCombining)
      throw permanent(new TypeError("combine cannot emit or write. Return the combined value."));
  }

  /** The module's `combine`. It runs in the middle of the engine's work, and long after the records that it folds. */
  get fold(): Fold | undefined {
    const { combine } = this.module;
    if (!combine) return undefined;
    return (a, b) => {
      this.#isCombining = true;
      try {
        return combine(a, b);
      } catch (error) {
        this.#hasCombineFailed = true;
        throw error;
      } finally {
        this.#isCombining = false;
      }
    };
  }

  /** The record to blame for a failure, if there is one. */
  get blamedPlace(): string | undefined {
    return this.#hasCombineFailed ? undefined : this.place?.();
  }

  /** The engine's errors pass through the module, which may catch them. Records were lost all the same. */
  noteFault(error: unknown): unknown {
    if (!(error instanceof InvalidDataError)) this.#fault ??= { error };
    return error;
  }

  throwIfFaulted(): void {
    if (this.#fault) throw this.#fault.error;
  }

  /** Runs the module's `cleanup`, after which nothing more can be emitted. */
  async seal(ctx: Context): Promise<void> {
    this.throwIfFaulted();
    this.place = undefined;
    await this.badRecords.save();
    await this.module.cleanup?.(ctx);
    this.#isSealed = true;
    this.throwIfFaulted();
  }

  get counters(): CounterRow[] {
    const counted = Object.entries(this.counts).filter(([, value]) => value !== 0);
    return [
      ...counted.map(([name, value]): CounterRow => [TASK_GROUP, name, value]),
      ...this.userCounters.rows,
    ];
  }
}

function tooLate(): Error {
  return new Error("a record was emitted after its task had ended. Await every promise that emits.");
}
