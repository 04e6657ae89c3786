export interface Placeable {
  readonly index: number;
  readonly spec: { sizeBytes: number };
  isQueued: boolean;
  launches: number;
}

/** Which tasks have their data in which place, a machine or a pod. It is a preference: no task ever waits for one. */
export class Locality<Task extends Placeable> {
  /** Each list is taken from its end. It may hold tasks that no longer wait, which are dropped when they are met. */
  readonly #byPlace = new Map<string, Task[]>();

  constructor(tasks: readonly Task[], placesOf: (task: Task) => readonly string[]) {
    const placed = tasks.filter((task) => placesOf(task).length > 0);
    for (const task of placed.sort(smallestFirst)) {
      for (const place of placesOf(task)) {
        const local = this.#byPlace.get(place) ?? [];
        local.push(task);
        this.#byPlace.set(place, local);
      }
    }
  }

  get places(): string[] {
    return [...this.#byPlace.keys()];
  }

  get isKnown(): boolean {
    return this.#byPlace.size > 0;
  }

  /** The tasks with data in this place, of which the last is the largest that has yet to be tried. */
  untriedAt(place: string): readonly Task[] {
    const tasks = this.#byPlace.get(place) ?? [];
    while (wasTried(tasks.at(-1))) tasks.pop();
    return tasks;
  }
}

/** The order of a stack from which the largest is taken first, so that the tasks which finish last are short ones. */
export function smallestFirst(a: Placeable, b: Placeable): number {
  return a.spec.sizeBytes - b.spec.sizeBytes || b.index - a.index;
}

function wasTried(task: Placeable | undefined): boolean {
  return task !== undefined && (task.launches > 0 || !task.isQueued);
}

/** HDFS and Kubernetes often differ in whether a machine's name has its domain. */
export function machineOf(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.toLowerCase().replace(/\..*/s, "");
}
