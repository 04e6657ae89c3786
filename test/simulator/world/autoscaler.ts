import { isUnschedulable, type ScaleUp } from "../../../operator/core/scale-up.ts";
import { every } from "../../../platform/clock.ts";
import { Process } from "./network.ts";
import type { World } from "./world.ts";

const SCAN_MS = 10_000;

/** Adds one node at a time to one pool. As the cluster autoscaler does, it is silent on pods that come while a node boots. */
export class Autoscaler {
  /** By the pod's uid. */
  readonly said = new Map<string, ScaleUp>();
  readonly #world: World;
  readonly #pool: string;
  readonly #bootMs: number;
  #isBooting = false;

  constructor(world: World, pool: string, bootMs: number) {
    this.#world = world;
    this.#pool = pool;
    this.#bootMs = bootMs;
    every(new Process(world.clock, world.controlPlane), SCAN_MS, () => this.#scan());
  }

  #scan(): void {
    const { api, clock, nodes } = this.#world;
    const pending = [...api.pods.values()].filter(isUnschedulable);
    const own = pending.filter(({ placement }) => placement.nodeSelector?.pool === this.#pool);
    for (const pod of pending) if (!own.includes(pod)) this.said.set(pod.uid, "declined");
    if (this.#isBooting || own.length === 0) return;
    for (const { uid } of own) this.said.set(uid, "underWay");
    this.#isBooting = true;
    clock.after(this.#bootMs, () => {
      this.#isBooting = false;
      nodes.add(this.#pool);
    });
  }
}
