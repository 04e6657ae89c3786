/** Different tasks, since one task that fails everywhere says nothing about a node. */
const FAILED_TASKS_TO_AVOID = 3;

/** Which nodes keep failing this job's tasks. */
export class Blocklist {
  readonly #known = new Set<string>();
  readonly #failedTasks = new Map<string, Set<object>>();
  readonly #suspects = new Set<string>();

  meet(node: string): void {
    this.#known.add(node);
  }

  blame(node: string, task: object): void {
    this.meet(node);
    const tasks = this.#failedTasks.get(node) ?? new Set();
    this.#failedTasks.set(node, tasks.add(task));
    if (tasks.size >= FAILED_TASKS_TO_AVOID) this.#suspects.add(node);
  }

  get hasSuspects(): boolean {
    return this.#suspects.size > 0;
  }

  reset(): void {
    this.#failedTasks.clear();
    this.#suspects.clear();
  }

  /** None, if more than a third of the job's nodes are suspect: then the fault is more likely the job's. */
  get avoided(): string[] {
    return this.#suspects.size * 3 > this.#known.size ? [] : [...this.#suspects];
  }
}
