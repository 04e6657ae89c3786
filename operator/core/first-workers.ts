/** The workers that are ordered with a job's AppMaster, before it has asked for any. */
import type { JobSpec } from "../../api/spec.ts";
import { stepsOf } from "../../api/steps.ts";
import { present } from "../../platform/assert.ts";
import { workerName } from "../../platform/pod-names.ts";
import { type Pool, poolsOf } from "../../platform/pools.ts";
import type { PodOrder } from "./model.ts";

/**
 * One map pod boots while the AppMaster plans. Each other shape of pod gets a trial, so that a mistake in its
 * settings is found now, and not when the work before it is done.
 */
export function firstWorkers(spec: JobSpec, epoch: number): PodOrder[] {
  const orderOf = ({ role, step }: Pool): PodOrder => ({
    role,
    step,
    name: workerName({ role, step }, epoch, 0),
  });
  const pools = usedPools(spec);
  const first = present(pools[0], "the pool of the first maps");
  const shapes = new Set([first.shape]);
  const trials: PodOrder[] = [];
  for (const pool of pools) {
    if (shapes.has(pool.shape)) continue;
    shapes.add(pool.shape);
    trials.push({ ...orderOf(pool), isTrial: true });
  }
  return [...trials, orderOf(first)];
}

/** The pools in which tasks will run, in the order of their first use. */
export function usedPools(spec: JobSpec): Pool[] {
  const pools = poolsOf(spec);
  const used = stepsOf(spec).flatMap((step) => {
    const { map, reduce } = present(pools[step.index], `the pools of the step ${step.name}`);
    return step.reduce.tasks === 0 ? [map] : [map, reduce];
  });
  return [...new Set(used)];
}
