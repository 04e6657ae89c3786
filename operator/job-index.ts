import { isFinished } from "../api/status.ts";
import { unmetDependenciesOf } from "./core/dependencies.ts";
import type { Job } from "./core/model.ts";

interface Known {
  key: string;
  hasEnded: boolean;
  awaitedKeys: string[];
}

/** Jobs by their names, and who waits for whom under `spec.after`. */
export class JobIndex {
  readonly #jobs: () => ReadonlyMap<string, Job>;
  readonly #known = new Map<string, Known>();
  readonly #uids = new Map<string, string>();
  readonly #waiters = new Map<string, Set<string>>();

  constructor(jobs: () => ReadonlyMap<string, Job>) {
    this.#jobs = jobs;
  }

  neighbourOf({ namespace }: Job, name: string): Job | undefined {
    return this.#jobs().get(this.#uids.get(keyOf(namespace, name)) ?? "");
  }

  isAwaited({ namespace, name }: Job): boolean {
    return this.#waiters.has(keyOf(namespace, name));
  }

  /** Takes in a change to a job. Returns those that wait for it, if it has come, gone or ended. */
  update(uid: string): string[] {
    const job = this.#jobs().get(uid);
    const before = this.#known.get(uid);
    if (before) this.#forget(uid, before);
    const now = job && this.#learn(job);
    const key = (now ?? before)?.key;
    return key === undefined || before?.hasEnded === now?.hasEnded ? [] : [...(this.#waiters.get(key) ?? [])];
  }

  #learn(job: Job): Known {
    const { uid, namespace, name, status, isDeleted } = job;
    const hasEnded = isFinished(status.phase);
    const awaited = hasEnded || isDeleted ? [] : unmetDependenciesOf(job);
    const known = {
      key: keyOf(namespace, name),
      hasEnded,
      awaitedKeys: awaited.map((each) => keyOf(namespace, each)),
    };
    this.#known.set(uid, known);
    this.#uids.set(known.key, uid);
    for (const key of known.awaitedKeys)
      this.#waiters.set(key, (this.#waiters.get(key) ?? new Set<string>()).add(uid));
    return known;
  }

  #forget(uid: string, { key, awaitedKeys }: Known): void {
    this.#known.delete(uid);
    // A job that was made again may already have taken the name.
    if (this.#uids.get(key) === uid) this.#uids.delete(key);
    for (const awaited of awaitedKeys) {
      const waiters = this.#waiters.get(awaited);
      waiters?.delete(uid);
      if (waiters?.size === 0) this.#waiters.delete(awaited);
    }
  }
}

function keyOf(namespace: string, name: string): string {
  return `${namespace}/${name}`;
}
