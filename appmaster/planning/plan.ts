import * as z from "zod";
import { DEFAULT_MAX_ATTEMPTS } from "../../api/defaults.ts";
import type { Role } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { type Assignment, jobConfigSchema, naturalSchema, type Piece } from "../../platform/protocol/task.ts";
import type { JobSetup } from "../core/events.ts";
import { splitHostsOf } from "./hosts.ts";
import { type Range, splitSize } from "./splits.ts";

const inputFileSchema = z.object({
  input: naturalSchema,
  path: z.string(),
  version: z.string(),
  sizeBytes: naturalSchema,
});
export type InputFile = z.infer<typeof inputFileSchema>;

/** All that planning decides or snapshots. It is stored once, so every AppMaster of a job runs the same tasks. */
export const planSchema = z.object({
  version: z.literal(1),
  config: jobConfigSchema,
  files: z.array(inputFileSchema),
  splits: z.array(z.array(z.tuple([naturalSchema, naturalSchema, naturalSchema, z.boolean().optional()]))),
  /** What the module's `inputFormat` gave, one for each of `splits`, which are then empty. */
  moduleSplits: z.array(z.unknown()).optional(),
  /** For each of `splits`, the machines that hold its data. */
  hosts: z.array(z.array(z.string())).optional(),
  /** The output's latest commit at planning. This job's must be the next. */
  baseCommit: naturalSchema,
  /** The output's folder did not exist, so a job that fails takes it away again. */
  madeOutput: z.boolean(),
  warnings: z.array(z.string()),
});
export type Plan = z.infer<typeof planSchema>;

/** What one map task reads. */
export type Work = Pick<Assignment, "pieces" | "split">;

export function workOf(plan: Plan, map: number): Work {
  return { pieces: piecesOf(plan, plan.splits[map] ?? []), split: plan.moduleSplits?.[map] };
}

export function piecesOf({ files }: Pick<Plan, "files">, ranges: readonly Range[]): Piece[] {
  return ranges.flatMap(([number, start, end, inQuotes]) => {
    const file = files[number];
    if (!file) return [];
    const { input, path, version, sizeBytes } = file;
    return [{ input, path, version, sizeBytes, start, end, inQuotes }];
  });
}

export function setupOf(plan: Plan, spec: JobSpec, epoch: number): JobSetup {
  const { config, splits, warnings } = plan;
  const { planId, reducers } = config;
  // Even an empty split is some work.
  const splitBytes = splits.map((split) => Math.max(splitSize(split), 1));
  return {
    epoch,
    planId,
    splitBytes,
    splitHosts: splitHostsOf(plan),
    reducers,
    warnings,
    ...policyOf(spec, splits.length),
  };
}

export function policyOf(spec: JobSpec, maps: number): Pick<JobSetup, "policy" | "maxFailedTasks"> {
  const forRole = (role: Role): JobSetup["policy"][Role] => ({
    maxAttempts: spec[role]?.maxAttempts ?? DEFAULT_MAX_ATTEMPTS,
    speculative: spec[role]?.speculative ?? true,
  });
  const policy = { map: forRole("map"), reduce: forRole("reduce") };
  const byShare = Math.floor((maps * (spec.streaming?.maxFailedMapsPercent ?? 0)) / 100);
  return { policy, maxFailedTasks: spec.map?.maxFailedTasks ?? byShare };
}
