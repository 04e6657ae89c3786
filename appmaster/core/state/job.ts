import type { JobFailure } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import type { View } from "../../../platform/protocol/control.ts";
import { taskName } from "../../../platform/task-names.ts";
import type { Effect, JobSetup, JournalEntry } from "../events.ts";
import type { Planner } from "../stage-spec.ts";
import type { Stage, Task } from "./model.ts";
import { PodSet } from "./pod-set.ts";
import { ReuseLog } from "./reuse-log.ts";
import { StageGraph } from "./stage-graph.ts";
import { StepLog } from "./step-log.ts";
import { Tally } from "./tally.ts";

export type JobPhase = "running" | "sealing" | "ready" | "committing" | "failing";

/** The AppMaster's line to the operator. */
interface Link {
  view: View | undefined;
  heardAtMs: number;
  /** Since when the operator has answered without a break. */
  attendedSinceMs: number;
}

/** The copies of results that bound how much a lost pod costs. */
interface Copying {
  /** The stages that are being copied now. Together they hold all that later steps read. */
  stages: Stage[];
  startedAtMs: number;
  /** The stages of which the staging may have copies. */
  readonly stored: Set<Stage>;
}

/** The core's whole state. The rules in the folder beside this one change it. */
export class Job {
  readonly setup: JobSetup;
  readonly graph = new StageGraph();
  readonly pods = new PodSet();
  readonly tally = new Tally();
  readonly steps: StepLog;
  readonly reuse: ReuseLog;
  readonly planner: Planner;
  readonly operator: Link = { view: undefined, heardAtMs: 0, attendedSinceMs: 0 };
  readonly copying: Copying;
  readonly effects: Effect[] = [];
  phase: JobPhase = "running";
  nowMs: number;

  constructor(setup: JobSetup) {
    this.setup = setup;
    this.nowMs = setup.startedAtMs;
    this.steps = new StepLog(setup.stepNames ?? [""]);
    this.reuse = new ReuseLog(setup.checkpoint?.names ?? []);
    this.planner = setup.plan(
      (warning) => this.tally.warnings.add(warning),
      (end) => this.tally.history.addRound(end),
    );
    this.copying = { stages: [], startedAtMs: setup.startedAtMs, stored: new Set() };
  }

  /** A time of the core's clock, as the job's history counts it. */
  sinceStart(atMs: number): number {
    return Math.max(Math.round(atMs - this.setup.startedAtMs), 0);
  }

  journal(entry: JournalEntry): void {
    this.effects.push({ type: "journal", entry });
  }

  /** A line for the log, which may be about a task or one of its attempts. */
  note(message: string, task?: Task, attempt?: string): void {
    const about = task && { task: taskName(task.stage.id, task.index), attempt };
    this.effects.push({ type: "note", message, about });
  }

  fail({ reason, message }: JobFailure): void {
    if (this.phase === "failing") return;
    this.phase = "failing";
    this.effects.push({ type: "fail", failure: { reason, message: clip(message) } });
  }
}
