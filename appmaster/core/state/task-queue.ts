export interface Queueable {
  isQueued: boolean;
}

/** The tasks of one stage that wait for a slot. The last to come is the first to go, since one that runs again is late. */
export class TaskQueue<Task extends Queueable> {
  size = 0;
  /** It may hold tasks that no longer wait, which are dropped when they are met. */
  #stack: Task[] = [];

  add(task: Task): void {
    if (task.isQueued) return;
    task.isQueued = true;
    this.size++;
    this.#stack.push(task);
  }

  delete(task: Task): void {
    if (!task.isQueued) return;
    task.isQueued = false;
    if (--this.size === 0) this.#stack = [];
  }

  /** The first waiting task that suits. It stays queued until it is launched. */
  first(suits: (task: Task) => boolean = () => true): Task | undefined {
    while (this.#stack.at(-1)?.isQueued === false) this.#stack.pop();
    return this.#stack.findLast((task) => task.isQueued && suits(task));
  }
}
