import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import { JOB_GROUP, type JobCounter, TASK_GROUP, type TaskCounter } from "../api/counters.ts";
import { CRON_PHASES } from "../api/cron-job.ts";
import { ROLES } from "../api/names.ts";
import { isFinished, type JobStatus, PHASES, TASK_SECONDS_BUCKETS, WAIT_KINDS } from "../api/status.ts";
import type { Job, JobEvent } from "./core/model.ts";
import type { CronJob } from "./cron/model.ts";
import type { ControllerMetrics } from "./observers.ts";

const SECONDS_TO_DAYS = exponentialBuckets(1, 3, 12);
/** Attempts are observed one by one, so no report may keep the operator busy for long. */
const MAX_OBSERVATIONS = 20_000;
/** Gauges that are named like counters, against Prometheus's rules. Their twins without the suffix stay. */
const MISNAMED = ["handles", "requests", "resources"].map((what) => `nodejs_active_${what}_total`);

/** Metrics that add up one of each job's counters, by the value of their one label. */
const TOTALS: { name: string; help: string; label: string; of: Record<string, TaskCounter | JobCounter> }[] =
  [
    {
      name: "mapreduce_attempts_launched_total",
      help: "Task attempts that were started.",
      label: "role",
      of: { map: "TOTAL_LAUNCHED_MAPS", reduce: "TOTAL_LAUNCHED_REDUCES" },
    },
    {
      name: "mapreduce_records_total",
      help: "Records that finished tasks have handled.",
      label: "stage",
      of: {
        map_input: "MAP_INPUT_RECORDS",
        map_output: "MAP_OUTPUT_RECORDS",
        reduce_output: "REDUCE_OUTPUT_RECORDS",
      },
    },
    {
      name: "mapreduce_bytes_total",
      help: "Bytes that finished tasks have moved.",
      label: "stage",
      of: { read: "BYTES_READ", shuffled: "REDUCE_SHUFFLE_BYTES", written: "BYTES_WRITTEN" },
    },
  ];

/** No label holds a job's name or namespace, so the number of series is fixed. */
export class Metrics implements ControllerMetrics {
  readonly registry = new Registry();
  readonly #totals = TOTALS.map(({ name, help, label, of }) => ({
    counter: this.#counter(name, help, label),
    of,
  }));
  readonly #finished = this.#counter("mapreduce_jobs_finished_total", "Jobs that have ended.", "phase");
  readonly #attempts = this.#counter(
    "mapreduce_attempts_total",
    "Task attempts that have ended.",
    "role",
    "outcome",
  );
  readonly #shuffleFailures = this.#counter(
    "mapreduce_shuffle_failures_total",
    "Fetches of map outputs that finished reducers had to try again.",
  );
  readonly #losses = this.#counter(
    "mapreduce_appmasters_lost_total",
    "AppMasters that died or fell silent, but for announced evictions.",
  );
  readonly #scheduledJobs = this.#counter(
    "mapreduce_cronjob_jobs_created_total",
    "Jobs that schedules have made.",
  );
  readonly #misses = this.#counter(
    "mapreduce_cronjob_misses_total",
    "How often a schedule has gone on past one or more times that got no job.",
  );
  readonly #taskTime = this.#histogram(
    "mapreduce_task_duration_seconds",
    "The time that successful attempts took.",
    TASK_SECONDS_BUCKETS,
    "role",
  );
  readonly #reconciles = this.#counter("mapreduce_reconciles_total", "Passes over a job.", "result");
  readonly #requests = this.#counter(
    "mapreduce_api_requests_total",
    "Calls to the API server.",
    "method",
    "code",
  );
  readonly #queueTime = this.#histogram(
    "mapreduce_job_queue_seconds",
    "From a job's creation to its first start.",
  );
  readonly #jobTime = this.#histogram("mapreduce_job_duration_seconds", "From a job's start to its end.");
  readonly #reconcileTime = this.#histogram(
    "mapreduce_reconcile_duration_seconds",
    "The time that a pass over a job takes.",
    exponentialBuckets(0.001, 4, 8),
  );

  /** `jobsOfLeader` gives nothing on the standby, so that a sum over both replicas is right. */
  constructor(
    jobsOfLeader: () => Iterable<Job> | undefined,
    cronJobsOfLeader: () => Iterable<CronJob> | undefined = () => undefined,
  ) {
    const registers = [this.registry];
    collectDefaultMetrics({ register: this.registry });
    for (const name of MISNAMED) this.registry.removeSingleMetric(name);
    this.#startAtZero();
    new Gauge({
      name: "mapreduce_leader",
      help: "1 on the replica that holds the Lease.",
      registers,
      collect() {
        this.set(jobsOfLeader() ? 1 : 0);
      },
    });
    new Gauge({
      name: "mapreduce_jobs",
      help: "Jobs in the cluster.",
      labelNames: ["phase"],
      registers,
      collect() {
        for (const phase of PHASES) this.set({ phase }, 0);
        for (const { status } of jobsOfLeader() ?? []) this.inc({ phase: status.phase ?? "Queued" });
      },
    });
    new Gauge({
      name: "mapreduce_cronjobs",
      help: "Schedules in the cluster.",
      labelNames: ["phase"],
      registers,
      collect() {
        for (const phase of CRON_PHASES) this.set({ phase }, 0);
        for (const { status } of cronJobsOfLeader() ?? []) this.inc({ phase: status.phase ?? "Scheduled" });
      },
    });
    new Gauge({
      name: "mapreduce_jobs_waiting",
      help: "Jobs that cannot go on, by what they wait for.",
      labelNames: ["cause"],
      registers,
      collect() {
        for (const cause of WAIT_KINDS) this.set({ cause }, 0);
        for (const { status } of jobsOfLeader() ?? [])
          if (status.waiting) this.inc({ cause: status.waiting.for });
      },
    });
  }

  /** Prometheus sees no increase in a series that first appears at 1. */
  #startAtZero(): void {
    this.#count({}, {});
    for (const phase of ["Succeeded", "Failed"]) this.#finished.inc({ phase }, 0);
    for (const result of ["ok", "error"]) this.#reconciles.inc({ result }, 0);
    for (const role of ROLES) {
      this.#attempts.inc({ role, outcome: "succeeded" }, 0);
      this.#taskTime.zero({ role });
    }
  }

  observeRequest(method: string, status: number | undefined): void {
    this.#requests.inc({ method, code: status ?? "none" });
  }

  observeCronEvent({ reason }: JobEvent): void {
    if (reason === "JobCreated") this.#scheduledJobs.inc();
    if (reason === "TimesMissed") this.#misses.inc();
  }

  async timeReconcile<Result>(work: () => Promise<Result>): Promise<Result> {
    const stop = this.#reconcileTime.startTimer();
    let result = "error";
    try {
      const value = await work();
      result = "ok";
      return value;
    } finally {
      stop();
      this.#reconciles.inc({ result });
    }
  }

  /** Called with each status that was written, so that every change is counted once, whoever leads. */
  observeChange({ status: before, createdAtMs }: Job, after: JobStatus): void {
    this.#count(before, after);
    this.#timeTasks(before, after);
    const startedAtMs = after.startTime === undefined ? undefined : Date.parse(after.startTime);
    if (startedAtMs && !before.runtime)
      this.#queueTime.observe(Math.max(startedAtMs - createdAtMs, 0) / 1000);
    if (isFinished(before.phase) || !isFinished(after.phase)) return;
    this.#finished.inc({ phase: after.phase });
    if (startedAtMs) this.#jobTime.observe((Date.now() - startedAtMs) / 1000);
  }

  #count(before: JobStatus, after: JobStatus): void {
    const rise = (name: TaskCounter | JobCounter): number =>
      Math.max(counterOf(after, name) - counterOf(before, name), 0);
    for (const { counter, of } of this.#totals) {
      for (const [label, name] of Object.entries(of)) counter.labels(label).inc(rise(name));
    }
    for (const role of ROLES) {
      const tasks = role === "map" ? "MAPS" : "REDUCES";
      this.#attempts.inc({ role, outcome: "failed" }, rise(`NUM_FAILED_${tasks}`));
      this.#attempts.inc({ role, outcome: "killed" }, rise(`NUM_KILLED_${tasks}`));
    }
    this.#shuffleFailures.inc(rise("FAILED_SHUFFLE"));
    this.#losses.inc(Math.max((after.runtime?.losses ?? 0) - (before.runtime?.losses ?? 0), 0));
  }

  /** The mean of a bucket's new attempts lies in that bucket, so the counts and the sum come out exact. */
  #timeTasks(before: JobStatus, after: JobStatus): void {
    for (const { role, bucket, count, millis } of after.runtime?.durations ?? []) {
      const old = before.runtime?.durations?.find((row) => row.role === role && row.bucket === bucket);
      const added = count - (old?.count ?? 0);
      if (added <= 0) continue;
      this.#attempts.inc({ role, outcome: "succeeded" }, added);
      const meanSeconds = Math.max(millis - (old?.millis ?? 0), 0) / added / 1000;
      for (let i = 0; i < Math.min(added, MAX_OBSERVATIONS); i++)
        this.#taskTime.observe({ role }, meanSeconds);
    }
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, buckets = SECONDS_TO_DAYS, ...labelNames: string[]): Histogram {
    return new Histogram({ name, help, buckets, labelNames, registers: [this.registry] });
  }
}

function counterOf({ counters }: JobStatus, name: string): number {
  return counters?.[TASK_GROUP]?.[name] ?? counters?.[JOB_GROUP]?.[name] ?? 0;
}
