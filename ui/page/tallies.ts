/** The figures at the top of a job's page. */
import { JOB_GROUP, type JobCounter } from "../../api/counters.ts";
import type { AttemptRecord, JobReport } from "../../api/report.ts";
import { stageOf } from "../../platform/report/analysis.ts";
import { isStraggler } from "./words.ts";

export interface Tallies {
  failed: number;
  killed: number;
  /** Tasks, however many slow attempts each had. */
  stragglers: number;
  backups: number;
  backupsWon: number;
  pods: number;
  nodes: number;
}

/** The counters know of attempts that the report leaves out, and the list knows of those that the job's end killed. */
export function talliesOf({ attempts, batches = [], counters, map, reduce }: JobReport): Tallies {
  const listed = (test: (attempt: AttemptRecord) => unknown): number => attempts.filter(test).length;
  const counted = (...names: JobCounter[]): number =>
    counters
      .filter(([group, name]) => group === JOB_GROUP && names.some((wanted) => wanted === name))
      .reduce((sum, [, , value]) => sum + value, 0);
  const ran = [...attempts, ...batches];
  const slowTasks = attempts.filter(isStraggler).map((attempt) => `${stageOf(attempt)} ${attempt.task}`);
  return {
    failed: Math.max(
      listed(({ outcome }) => outcome === "failed"),
      counted("NUM_FAILED_MAPS", "NUM_FAILED_REDUCES"),
      (map?.failed ?? 0) + (reduce?.failed ?? 0),
    ),
    killed: Math.max(
      listed(({ outcome }) => outcome === "killed"),
      counted("NUM_KILLED_MAPS", "NUM_KILLED_REDUCES"),
    ),
    stragglers: new Set(slowTasks).size,
    backups: listed(({ isBackup }) => isBackup),
    backupsWon: listed(({ isBackup, outcome }) => isBackup && outcome === "succeeded"),
    pods: new Set(ran.map(({ pod }) => pod)).size,
    nodes: new Set(ran.map(({ node }) => node)).size,
  };
}
