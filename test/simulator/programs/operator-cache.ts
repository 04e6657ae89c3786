import type { Job, Pod } from "../../../operator/core/model.ts";
import type { Change } from "../world/api-server.ts";
import type { Process } from "../world/network.ts";
import type { World } from "../world/world.ts";

/** The operator's picture of the cluster. Jobs and pods come on separate watches, each in order and each late. */
export class OperatorCache {
  readonly jobs = new Map<string, Job>();
  readonly #pods = new Map<string, Pod>();
  readonly #versions = new Map<string, number>();
  readonly #busyUntilMs = { job: 0, pod: 0 };
  readonly #world: World;
  readonly #onChange: (jobUid: string) => void;

  constructor(world: World, process: Process, onChange: (jobUid: string) => void) {
    const { api, clock, random } = world;
    this.#world = world;
    this.#onChange = onChange;
    const watcher = (change: Change): void => {
      if (!process.isAlive) api.watchers.delete(watcher);
      const dueMs = Math.max(clock.nowMs, api.downUntilMs) + random.between(1, world.apiTrouble.lagMs);
      this.#busyUntilMs[change.kind] = Math.max(this.#busyUntilMs[change.kind], dueMs);
      process.after(this.#busyUntilMs[change.kind] - clock.nowMs, () => this.#apply(change));
    };
    api.watchers.add(watcher);
  }

  podsOf(jobUid: string): Pod[] {
    return [...this.#pods.values()].filter((pod) => pod.jobUid === jobUid);
  }

  /** Takes an object as it is now, from a list or from the answer to a call. */
  learn(uid: string): void {
    const { jobs, pods, version } = this.#world.api;
    if (jobs.has(uid)) this.#apply({ kind: "job", uid, version, value: jobs.get(uid) });
    if (pods.has(uid)) this.#apply({ kind: "pod", uid, version, value: pods.get(uid) });
  }

  #apply(change: Change): void {
    const { uid, version } = change;
    if (version <= (this.#versions.get(uid) ?? 0)) return;
    this.#versions.set(uid, version);
    const jobUid = change.kind === "job" ? uid : (change.value ?? this.#pods.get(uid))?.jobUid;
    if (!change.value) (change.kind === "job" ? this.jobs : this.#pods).delete(uid);
    else if (change.kind === "job") this.jobs.set(uid, change.value);
    else this.#pods.set(uid, { ...change.value, seenAtMs: this.#world.clock.nowMs });
    if (jobUid) this.#onChange(jobUid);
  }
}
