import { clip } from "../../api/limits.ts";
import type { Condition, JobStatus, Runtime } from "../../api/status.ts";
import { present } from "../../platform/assert.ts";
import type { Decision, Facts, JobEvent, Pod } from "./model.ts";

/** A node that is alive has ended a pod well within this much of the end of its grace period. */
const OVERDUE_MS = 10_000;

/** A decision while it is being made. The rules of the reconciler each add to it. */
export class Draft {
  readonly facts: Facts;
  readonly status: JobStatus;
  readonly decision: Decision;

  constructor(facts: Facts) {
    const { status } = facts.job;
    this.facts = facts;
    this.status = { ...status, runtime: status.runtime && { ...status.runtime } };
    this.decision = {
      status: this.status,
      notice: { state: "idle", epoch: status.runtime?.epoch ?? 0 },
      events: [],
      remove: [],
      create: [],
      deleteJob: false,
      wakeAtMs: Number.POSITIVE_INFINITY,
    };
  }

  get now(): string {
    return new Date(this.facts.nowMs).toISOString();
  }

  /** Every job that has started has one. */
  get runtime(): Runtime {
    return present(this.status.runtime, "the runtime of a job that has started");
  }

  /** Whether this time has come. If it has not, the job is woken when it does. */
  isDue(atMs: number): boolean {
    if (atMs <= this.facts.nowMs) return true;
    this.decision.wakeAtMs = Math.min(this.decision.wakeAtMs, atMs);
    return false;
  }

  tell(type: JobEvent["type"], reason: string, message: string): void {
    this.decision.events.push({ type, reason, message });
  }

  setCondition(type: Condition["type"], isTrue: boolean, reason: string, message: string): void {
    const status = isTrue ? "True" : "False";
    const others = this.status.conditions?.filter((condition) => condition.type !== type) ?? [];
    const condition = { type, status, reason, message: clip(message), lastTransitionTime: this.now } as const;
    this.status.conditions = [...others, condition];
  }

  stopWaiting(): void {
    const { status } = this;
    status.waiting = undefined;
    if (!status.runtime) return;
    status.runtime.stalledSince = undefined;
    status.runtime.requeue = undefined;
    status.runtime.fault = undefined;
  }

  /** A pod on a dead node would stay Terminating, and hold its quota. Epochs make it safe to let it go. */
  remove(pods: readonly Pod[]): void {
    for (const pod of pods) {
      if (pod.goneByMs === undefined) this.decision.remove.push({ pod, force: false });
      else if (this.isDue(pod.goneByMs + OVERDUE_MS)) this.decision.remove.push({ pod, force: true });
    }
  }
}
