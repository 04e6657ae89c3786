import type { JobSpec } from "../api/spec.ts";
import type { Clock } from "../platform/clock.ts";
import { poolsOf } from "../platform/pools.ts";
import type { JobSetup, Pace } from "./core/events.ts";
import type { Output } from "./output/layout.ts";
import { planJob } from "./planner/job-planner.ts";
import { type Plan, piecesOf } from "./planner/plan.ts";
import { copiesFolder } from "./staging.ts";

export interface Tenure {
  jobUid: string;
  epoch: number;
  spec: JobSpec;
  clock: Clock;
  pace: Pace;
}

/** What the core needs to run a plan. */
export function setupOf(plan: Plan, output: Output, { jobUid, epoch, spec, clock, pace }: Tenure): JobSetup {
  const pools = poolsOf(spec);
  return {
    epoch,
    config: plan.config,
    plan: (warn) => planJob(spec, plan, pools, warn),
    piecesOf: (ranges) => piecesOf(plan, ranges),
    hiddenFiles: plan.hiddenFiles ?? 0,
    pools,
    stepNames: spec.steps?.map(({ name }) => name),
    paths: {
      attempts: output.staging(jobUid, epoch),
      copies: copiesFolder(output, jobUid),
      badRecords: output.history(jobUid, "bad-records"),
    },
    pace,
    startedAtMs: clock.elapsed() - (clock.now() - plan.config.plannedAtMs),
  };
}
