import type { Role } from "../../../api/names.ts";
import { assert, present } from "../../../platform/assert.ts";
import type { AttemptRef } from "../../../platform/protocol/task.ts";
import { stageId } from "../../../platform/task-names.ts";
import type { GroupSpec, StageSpec, TaskSpec } from "../stage-spec.ts";
import { Catalog } from "./catalog.ts";
import { smallestFirst } from "./locality.ts";
import type { Attempt, Group, Stage, Task } from "./model.ts";
import { TaskQueue } from "./task-queue.ts";

const NONE: readonly never[] = [];

/** Every stage that has been planned, and what each reads. Old ones stay, since a lost output is made from them. */
export class StageGraph {
  readonly stages: Stage[] = [];
  /** The group that was planned last. */
  current: Group | undefined;
  /** The earliest stage that has a task to run. Only it, and the reducers that shuffle from it, get slots. */
  head: Stage | undefined;
  /** Something has happened that may change which tasks are wanted. */
  isStale = true;
  /** Some task is wanted only because another needs its output. */
  isRemaking = false;
  /** The stages of which some pod may hold an output. */
  readonly held = new Set<Stage>();
  readonly running: Record<Role, Set<Attempt>> = { map: new Set(), reduce: new Set() };
  /** The tasks of all stages but those of planning. */
  workTasks = 0;
  readonly #byId = new Map<string, Stage>();

  append(id: string, spec: GroupSpec): Group {
    const broadcasts = spec.broadcasts.flatMap((each) => ("stage" in each ? [this.stage(each.stage)] : []));
    const group: Group = { id, spec, stages: [], broadcasts, isConcluded: false };
    for (const stageSpec of spec.stages) group.stages.push(this.#addStage(group, stageSpec));
    this.current = group;
    this.workTasks += workTasksOf(spec);
    this.isStale = true;
    return group;
  }

  stage(id: string): Stage {
    return present(this.#byId.get(id), `the stage ${id}`);
  }

  /** For an id from a journal or a worker, which may be of a stage that only a predecessor planned. */
  find(id: string): Stage | undefined {
    return this.#byId.get(id);
  }

  /** Undefined for an attempt of a group that this AppMaster has not planned, or not yet. */
  taskOf({ group, stage: id, index }: Pick<AttemptRef, "group" | "stage" | "index">): Task | undefined {
    const stage = this.#byId.get(id);
    return stage?.group.id === group ? present(stage.tasks[index], `task ${index} of ${id}`) : undefined;
  }

  /** The reducers of the head, if it is a stage of maps that has any. */
  get follower(): Stage | undefined {
    return this.head?.spec.output === "shuffle" ? this.head.group.stages[1] : undefined;
  }

  #addStage(group: Group, spec: StageSpec): Stage {
    const id = stageId(spec.place);
    assert(!this.#byId.has(id), `the stage ${id} is planned once`);
    const [shuffles] = group.stages;
    const wideSources = shuffles ? [shuffles, ...group.broadcasts] : group.broadcasts;
    const stage: Stage = {
      id,
      position: this.stages.length,
      spec,
      group,
      tasks: [],
      totalBytes: spec.tasks.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
      shuffles,
      sources: new Set(wideSources),
      wideReaders: [],
      queue: new TaskQueue(),
      running: new Set(),
      catalog: new Catalog(),
      locality: undefined,
      lookup: group.spec.settingsKeys ? "due" : "done",
      sharedKey: undefined,
      count: { withResult: 0, available: 0, wanted: spec.tasks.length, abandoned: 0 },
      doneBytes: 0,
      failedAttempts: 0,
      retryAtMs: Number.NEGATIVE_INFINITY,
      badRecords: 0,
      digest: 0,
      pace: { millis: 0, bytes: 0 },
    };
    for (const source of stage.sources) source.wideReaders.push(stage);
    for (const taskSpec of spec.tasks) this.#addTask(stage, taskSpec);
    for (const task of stage.tasks.toSorted(smallestFirst)) stage.queue.add(task);
    this.stages.push(stage);
    this.#byId.set(id, stage);
    return stage;
  }

  #addTask(stage: Stage, spec: TaskSpec): void {
    const { part } = spec;
    const source = part && present(this.stage(part.stage).tasks[part.index], "the part that a task reads");
    const task: Task = {
      stage,
      index: stage.tasks.length,
      spec,
      source,
      readers: undefined,
      result: undefined,
      holder: undefined,
      copy: undefined,
      storedAs: undefined,
      isSpared: false,
      isAvailable: false,
      isDone: false,
      isWanted: true,
      isQueued: false,
      attempts: NONE,
      launches: 0,
      backups: 0,
      losses: 0,
      failures: NONE,
      lostAtMs: Number.POSITIVE_INFINITY,
      retryAtMs: Number.NEGATIVE_INFINITY,
    };
    stage.tasks.push(task);
    if (!source) return;
    source.readers ??= [];
    source.readers.push(task);
    stage.sources.add(source.stage);
  }
}

export function workTasksOf({ stages }: GroupSpec): number {
  return stages.filter(({ output }) => output !== "answer").reduce((sum, { tasks }) => sum + tasks.length, 0);
}
