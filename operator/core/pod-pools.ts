/** What stops one pod stops the others of its pool, and says nothing about any other pool. */
import type { Role } from "../../api/names.ts";
import { present } from "../../platform/assert.ts";
import { parsePodName } from "../../platform/pod-names.ts";
import type { PodRequest } from "../../platform/protocol/control.ts";
import type { PodOrder, PodPool, PoolKey } from "./model.ts";

export type WorkerOrder = PodOrder & { role: Role };

export const APPMASTER_POOL: PodPool = { role: "appmaster", step: 0 };

export function poolKey({ role, step }: PodPool): PoolKey {
  return `${role}/${step}`;
}

/** The protocol has checked the form of the name. */
export function orderFor({ slot: name, role, preferredHost }: PodRequest): WorkerOrder {
  const { step } = present(parsePodName(name), `the step of the pod ${name}`);
  return { name, role, step, preferredHost };
}
