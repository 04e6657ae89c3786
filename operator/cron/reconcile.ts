import type { CronStatus } from "../../api/cron-job.ts";
import { clip } from "../../api/limits.ts";
import { isFinished, type Phase } from "../../api/status.ts";
import type { Schedule } from "../../platform/time/schedule.ts";
import type { Job, JobEvent } from "../core/model.ts";
import type { CronDecision, CronFacts } from "./model.ts";
import { isRunning, msOf, oldestFirst, recordOf } from "./record.ts";
import { scheduledName, scheduleOf, timeText } from "./scheduled-job.ts";

const DEFAULT_HISTORY = { Succeeded: 3, Failed: 1 };
const NEVER = Number.POSITIVE_INFINITY;

/** What to do about one schedule, from how things stand. It is pure, and gives the same answer when asked twice. */
export function reconcileCronJob(facts: CronFacts): CronDecision {
  const { cronJob, jobs, problem } = facts;
  const decision: CronDecision = {
    status: { ...recordOf(cronJob.status, jobs), observedGeneration: cronJob.generation },
    events: endsOf(facts),
    remove: beyondHistory(facts),
    create: undefined,
    wakeAtMs: NEVER,
  };
  const { status } = decision;
  if (problem !== undefined) {
    status.phase = "Invalid";
    status.message = clip(problem);
  } else if (cronJob.spec.suspend) {
    status.phase = "Suspended";
    status.message = "The schedule is suspended. Set spec.suspend to false to go on.";
  } else {
    follow(facts, scheduleOf(cronJob.spec), decision);
  }
  const isTrouble = status.phase === "Invalid" || status.phase === "Failing";
  const isNews =
    status.phase !== cronJob.status.phase ||
    (status.phase === "Invalid" && status.message !== cronJob.status.message);
  if (isTrouble && isNews)
    decision.events.push({ type: "Warning", reason: `${status.phase}`, message: `${status.message}` });
  return decision;
}

function follow(facts: CronFacts, schedule: Schedule, decision: CronDecision): void {
  const { cronJob, nowMs } = facts;
  const { status } = decision;
  const nextMs = schedule.next(nowMs);
  const doing = startIfDue(facts, schedule, decision) ?? `The next job is made at ${timeText(nextMs)}.`;
  const failure = failureOf(facts, schedule, status);
  status.phase = failure === undefined ? "Scheduled" : "Failing";
  status.message = clip(failure === undefined ? doing : `${failure} ${doing}`);
  status.nextScheduleTime = timeText(nextMs);
  decision.wakeAtMs = nextMs;
  if (facts.refusal !== undefined && decision.create && status.message !== cronJob.status.message)
    decision.events.push({ type: "Warning", reason: "FailedCreate", message: doing });
}

/** Only the latest time that has come gets a job, as in a CronJob. Returns what stands in its way, if anything does. */
function startIfDue(facts: CronFacts, schedule: Schedule, decision: CronDecision): string | undefined {
  const { cronJob, jobs, refusal, nowMs } = facts;
  const { concurrencyPolicy = "Forbid", startingDeadlineSeconds = NEVER } = cronJob.spec;
  const sinceMs = Math.max(msOf(decision.status.lastScheduleTime), cronJob.createdAtMs);
  const atMs = schedule.latest(sinceMs, nowMs);
  if (atMs === undefined) return undefined;
  const firstMs = schedule.next(sinceMs);
  // In whole seconds, so that a deadline of 0 can be met.
  if (Math.floor((nowMs - atMs) / 1000) > startingDeadlineSeconds)
    return `The job of ${timeText(atMs)} was not made within startingDeadlineSeconds. ${backfillAdvice(facts, firstMs, atMs)}`;
  const running = jobs.filter(isRunning).sort(oldestFirst);
  if (concurrencyPolicy === "Forbid" && running[0])
    return `The job of ${timeText(atMs)} waits until ${running[0].name} has ended.`;
  if (concurrencyPolicy === "Replace") decision.remove.push(...running);

  const events: JobEvent[] = [
    {
      type: "Normal",
      reason: "JobCreated",
      message: `The job ${scheduledName(cronJob.name, atMs)} is for ${timeText(atMs)}.`,
    },
  ];
  const lastMissedMs = schedule.latest(sinceMs, atMs - 1);
  if (lastMissedMs !== undefined) {
    const message = `Some scheduled times got no job. ${backfillAdvice(facts, firstMs, lastMissedMs)}`;
    events.push({ type: "Warning", reason: "TimesMissed", message });
  }
  decision.create = { atMs, events };
  return refusal && `The job of ${timeText(atMs)} could not be created: ${refusal}`;
}

function backfillAdvice({ cronJob: { name, namespace } }: CronFacts, fromMs: number, toMs: number): string {
  return `To make up for that: mapreduce backfill ${name} -n ${namespace} --from ${timeText(fromMs)} --to ${timeText(toMs)}`;
}

/** A job may run until the next time comes. If by then nothing has succeeded, it hangs or was never made. */
function failureOf(
  { cronJob, nowMs }: CronFacts,
  schedule: Schedule,
  status: CronStatus,
): string | undefined {
  const successMs = msOf(status.lastSuccessfulTime);
  if (msOf(status.lastFailureTime) > successMs)
    return `The job that ended last, at ${status.lastFailureTime}, has failed.`;
  const firstMs = schedule.next(Math.max(successMs, cronJob.createdAtMs));
  return schedule.next(firstMs) <= nowMs ? `No job has succeeded since ${timeText(firstMs)}.` : undefined;
}

/** One Event for each job that the stored status still takes for active. */
function endsOf({ cronJob, jobs }: CronFacts): JobEvent[] {
  const wasActive = ({ uid }: Job): boolean =>
    cronJob.status.active?.some((each) => each.uid === uid) ?? false;
  return jobs
    .filter((job) => isFinished(job.status.phase) && wasActive(job))
    .map(({ name, status }) =>
      status.phase === "Succeeded"
        ? { type: "Normal", reason: "JobSucceeded", message: `The job ${name} has succeeded.` }
        : { type: "Warning", reason: "JobFailed", message: `The job ${name} has failed. ${status.message}` },
    );
}

function beyondHistory({ cronJob: { spec }, jobs }: CronFacts): Job[] {
  const beyond = (phase: Phase, limit: number): Job[] => {
    const ended = jobs.filter((job) => job.status.phase === phase && !job.isDeleted).sort(oldestFirst);
    return ended.slice(0, Math.max(ended.length - limit, 0));
  };
  return [
    ...beyond("Succeeded", spec.successfulJobsHistoryLimit ?? DEFAULT_HISTORY.Succeeded),
    ...beyond("Failed", spec.failedJobsHistoryLimit ?? DEFAULT_HISTORY.Failed),
  ];
}
