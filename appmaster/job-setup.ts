import type { JobSpec } from "../api/spec.ts";
import type { Clock } from "../platform/clock.ts";
import { poolsOf } from "../platform/pools.ts";
import type { JobSetup, Pace } from "./core/events.ts";
import type { Output } from "./output/layout.ts";
import { planJob } from "./planner/job-planner.ts";
import { type Plan, piecesOf } from "./planner/plan.ts";
import { describeRanges } from "./planner/settings-key.ts";
import { copiesFolder } from "./staging.ts";

export interface Tenure {
  jobUid: string;
  epoch: number;
  spec: JobSpec;
  clock: Clock;
  pace: Pace;
}

/** What the core needs to run a plan. `storedNames` are those of the results in its checkpoint, if it has one. */
export function setupOf(
  plan: Plan,
  output: Output,
  { jobUid, epoch, spec, clock, pace }: Tenure,
  storedNames?: ReadonlySet<string>,
): JobSetup {
  const pools = poolsOf(spec);
  return {
    epoch,
    config: plan.config,
    plan: (warn, onRound) => planJob(spec, plan, pools, warn, onRound),
    piecesOf: (ranges) => piecesOf(plan, ranges),
    hiddenFiles: plan.hiddenFiles ?? 0,
    pools,
    stepNames: spec.steps?.map(({ name }) => name),
    paths: {
      attempts: output.staging(jobUid, epoch),
      copies: copiesFolder(output, jobUid),
      badRecords: output.history(jobUid, "bad-records"),
    },
    checkpoint: storedNames && {
      names: storedNames,
      isKept: spec.checkpoint?.keep ?? false,
      describeRanges: (ranges) => describeRanges(plan, ranges),
    },
    pace,
    startedAtMs: clock.elapsed() - (clock.now() - plan.config.plannedAtMs),
  };
}
