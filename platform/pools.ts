/** Which pods can run which tasks. The operator and the AppMaster each work this out from the spec. */
import { isDeepStrictEqual } from "node:util";
import type { Role } from "../api/names.ts";
import type { JobSpec } from "../api/spec.ts";
import { type Step, stepsOf } from "../api/steps.ts";

/** The pods of one role that have the same settings. Steps whose settings are the same share a pool. */
export interface Pool {
  role: Role;
  /** The first step that has these settings. */
  step: number;
  /** Pools of one shape differ only in their role, so their pods can run each other's tasks. */
  shape: number;
}

/** For each step, the pool of each role. */
export function poolsOf(spec: JobSpec): Record<Role, Pool>[] {
  const shapes: unknown[] = [];
  const pools: Pool[] = [];
  const poolOf = (step: Step, role: Role): Pool => {
    const { resources, podTemplate } = step[role];
    // A template may name an image too. A step's own image wins over that, and the job's does not.
    const ownImage = (spec.podTemplate ?? podTemplate) && spec.steps?.[step.index]?.image;
    const settings = [step.image, ownImage, resources, podTemplate];
    const isSame = (other: unknown): boolean => isDeepStrictEqual(other, settings);
    if (!shapes.some(isSame)) shapes.push(settings);
    const shape = shapes.findIndex(isSame);
    const shared = pools.find((pool) => pool.role === role && pool.shape === shape);
    if (shared) return shared;
    const pool = { role, step: step.index, shape };
    pools.push(pool);
    return pool;
  };
  return stepsOf(spec).map((step) => ({ map: poolOf(step, "map"), reduce: poolOf(step, "reduce") }));
}
