import type { Role } from "../../api/names.ts";
import { DurationTally } from "./duration-tally.ts";
import type { Attempt, Task } from "./model.ts";

/** The tasks of one role: the queue of those that wait, and tallies that spare a pass over them all. */
export class TaskSet {
  readonly tasks: readonly Task[];
  readonly totalBytes: number;
  readonly running = new Set<Attempt>();
  readonly attemptCounts = { launched: 0, failed: 0, killed: 0, millis: 0 };
  /** The time that the winning attempts took, and the bytes that they stood for. */
  readonly pace = { millis: 0, bytes: 0 };
  readonly durations = new DurationTally();
  queued = 0;
  done = 0;
  doneBytes = 0;
  withResult = 0;
  /** Taken from the end. It may hold tasks that no longer wait, which are dropped when they are met. */
  readonly #stack: Task[] = [];

  constructor(role: Role, sizes: readonly number[]) {
    this.tasks = sizes.map((sizeBytes, index) => newTask(role, index, sizeBytes));
    this.totalBytes = sizes.reduce((sum, size) => sum + size, 0);
    // Largest first, so that the tasks which finish last are short ones.
    for (const task of this.tasks.toSorted((a, b) => a.sizeBytes - b.sizeBytes || b.index - a.index))
      this.enqueue(task);
  }

  get total(): number {
    return this.tasks.length;
  }

  get isComplete(): boolean {
    return this.done === this.total;
  }

  /** Puts a task at the head of the queue: a task that runs again is already late. */
  enqueue(task: Task): void {
    if (task.isQueued) return;
    task.isQueued = true;
    this.queued++;
    this.#stack.push(task);
  }

  dequeue(task: Task): void {
    if (task.isQueued) this.queued--;
    task.isQueued = false;
  }

  /** The first waiting task that suits. It stays queued until it is launched. */
  first(suits: (task: Task) => boolean): Task | undefined {
    while (this.#stack.at(-1)?.isQueued === false) this.#stack.pop();
    return this.#stack.findLast((task) => task.isQueued && suits(task));
  }

  setDone(task: Task, isDone: boolean): void {
    const change = Number(isDone) - Number(task.isDone);
    task.isDone = isDone;
    this.done += change;
    this.doneBytes += change * task.sizeBytes;
    if (isDone) this.dequeue(task);
    else this.enqueue(task);
  }
}

function newTask(role: Role, index: number, sizeBytes: number): Task {
  return {
    role,
    index,
    sizeBytes,
    isDone: false,
    isQueued: false,
    attempts: [],
    launches: 0,
    backups: 0,
    losses: 0,
    failures: [],
    result: undefined,
    holder: undefined,
    lostAtMs: Number.POSITIVE_INFINITY,
  };
}
