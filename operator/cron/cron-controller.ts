import { isDeepStrictEqual } from "node:util";
import type { CronStatus } from "../../api/cron-job.ts";
import { messageOf } from "../../api/job-error.ts";
import type { Clock } from "../../platform/clock.ts";
import type { Log } from "../../platform/log.ts";
import type { Job, JobEvent } from "../core/model.ts";
import { EventSender } from "../event-sender.ts";
import { WorkQueue } from "../work-queue.ts";
import type { CronCluster } from "./cluster.ts";
import type { CronJob } from "./model.ts";
import { reconcileCronJob } from "./reconcile.ts";
import { isRecorded, isRunning } from "./record.ts";
import { scheduledJobOf, scheduleOf } from "./scheduled-job.ts";

const RETRY_MS = 1000;
const NEVER = Number.POSITIVE_INFINITY;

export interface CronControllerSetup {
  cluster: CronCluster;
  clock: Clock;
  log: Log;
  /** Called with each Event, for the metrics. */
  onEvent?(event: JobEvent): void;
}

/** One term of leadership: the shell that gathers each schedule's facts, and carries out what its reconciler decides. */
export class CronController {
  readonly #setup: CronControllerSetup;
  readonly #cluster: CronCluster;
  readonly #queue: WorkQueue;
  readonly #sender: EventSender;
  /** For each job of a schedule: which one's it is, and whether it ran when that was last woken for it. */
  readonly #owners = new Map<string, { cronJobUid: string; isRunning: boolean }>();
  readonly #refusals = new Map<string, string>();
  #isReady = false;

  constructor(setup: CronControllerSetup) {
    const { cluster, clock, log } = setup;
    this.#setup = setup;
    this.#cluster = cluster;
    this.#sender = new EventSender(clock, log);
    this.#queue = new WorkQueue(
      clock,
      (uid) => this.#handle(uid),
      (uid, error) =>
        log.warn({ cronJob: cluster.cronJobs.get(uid)?.name, cause: messageOf(error) }, "will try again"),
    );
  }

  get cronJobs(): Iterable<CronJob> {
    return this.#cluster.cronJobs.values();
  }

  /** To be called once the jobs are listed, since a schedule that did not know its jobs could make one again. */
  async run(term: AbortSignal): Promise<void> {
    await this.#cluster.watchCronJobs(term, (uid) => this.#queue.add(uid));
    if (term.aborted) return;
    this.#isReady = true;
    this.#queue.start();
    term.addEventListener("abort", () => this.#queue.stop());
  }

  /** A job's progress is no news to its schedule. */
  noteJob(uid: string): void {
    const job = this.#cluster.jobs.get(uid);
    const before = this.#owners.get(uid);
    const now = job?.scheduled && { cronJobUid: job.scheduled.cronJobUid, isRunning: isRunning(job) };
    if (isDeepStrictEqual(before, now)) return;
    if (now) this.#owners.set(uid, now);
    else this.#owners.delete(uid);
    for (const owner of [before, now]) if (owner) this.#queue.add(owner.cronJobUid);
  }

  /** Whether a job that has ended must stay, since its schedule has yet to record it. */
  awaits(job: Job): boolean {
    if (!job.scheduled) return false;
    const cronJob = this.#cluster.cronJobs.get(job.scheduled.cronJobUid);
    return cronJob ? !cronJob.isDeleted && !isRecorded(cronJob.status, job) : !this.#isReady;
  }

  /** One pass over a schedule. Returns when the next is due. */
  async #handle(uid: string): Promise<number> {
    const cronJob = this.#cluster.cronJobs.get(uid);
    if (!cronJob || cronJob.isDeleted) {
      this.#refusals.delete(uid);
      return NEVER;
    }
    const nowMs = this.#setup.clock.now();
    const jobs = [...this.#cluster.jobs.values()].filter(
      ({ scheduled, namespace }) => scheduled?.cronJobUid === uid && namespace === cronJob.namespace,
    );
    const problem = this.#problemWith(cronJob, nowMs);
    const decision = reconcileCronJob({ cronJob, jobs, problem, refusal: this.#refusals.get(uid), nowMs });
    // The API server would give it back like this, without the fields that are undefined.
    const status: CronStatus = JSON.parse(JSON.stringify(decision.status));
    const isStored =
      isDeepStrictEqual(status, cronJob.status) || (await this.#cluster.writeCronStatus(cronJob, status));
    if (!isStored) return nowMs + RETRY_MS;
    this.#tell(cronJob, decision.events);
    for (const job of decision.remove) await this.#cluster.deleteJob(job);
    if (!decision.create) {
      this.#refusals.delete(uid);
      return decision.wakeAtMs;
    }
    await this.#create(cronJob, decision.create.atMs);
    this.#tell(cronJob, decision.create.events);
    return decision.wakeAtMs;
  }

  async #create(cronJob: CronJob, atMs: number): Promise<void> {
    try {
      await this.#cluster.createJob(cronJob, scheduledJobOf(cronJob, atMs));
    } catch (error) {
      this.#refusals.set(cronJob.uid, messageOf(error));
      throw error;
    }
  }

  #problemWith(cronJob: CronJob, nowMs: number): string | undefined {
    try {
      const { spec } = scheduledJobOf(cronJob, scheduleOf(cronJob.spec).next(nowMs));
      const problem = this.#cluster.problemWith(spec);
      return problem && `jobTemplate: ${problem}`;
    } catch (error) {
      return messageOf(error);
    }
  }

  #tell(cronJob: CronJob, events: readonly JobEvent[]): void {
    for (const event of events) {
      this.#setup.onEvent?.(event);
      const subject = { cronJob: cronJob.name, namespace: cronJob.namespace };
      void this.#sender.send(cronJob.name, subject, event, (name) =>
        this.#cluster.recordCronEvent(cronJob, event, name),
      );
    }
  }
}
