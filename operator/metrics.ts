import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import { JOB_GROUP, type JobCounter, TASK_GROUP, type TaskCounter } from "../api/counters.ts";
import { isFinished, type JobStatus, PHASES } from "../api/status.ts";
import type { Job } from "./core/model.ts";

const SECONDS_TO_DAYS = exponentialBuckets(1, 3, 12);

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
      name: "mapreduce_attempts_failed_total",
      help: "Task attempts that failed.",
      label: "role",
      of: { map: "NUM_FAILED_MAPS", reduce: "NUM_FAILED_REDUCES" },
    },
    {
      name: "mapreduce_attempts_killed_total",
      help: "Task attempts that were lost, or no longer needed.",
      label: "role",
      of: { map: "NUM_KILLED_MAPS", reduce: "NUM_KILLED_REDUCES" },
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
export class Metrics {
  readonly registry = new Registry();
  readonly #totals = TOTALS.map(({ name, help, label, of }) => ({
    counter: this.#counter(name, help, label),
    of,
  }));
  readonly #finished = this.#counter("mapreduce_jobs_finished_total", "Jobs that have ended.", "phase");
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
  constructor(jobsOfLeader: () => Iterable<Job> | undefined) {
    const registers = [this.registry];
    collectDefaultMetrics({ register: this.registry });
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
  }

  observeRequest(method: string, status: number | undefined): void {
    this.#requests.inc({ method, code: status ?? "none" });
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
    for (const { counter, of } of this.#totals) {
      for (const [label, name] of Object.entries(of)) {
        counter.labels(label).inc(Math.max(counterOf(after, name) - counterOf(before, name), 0));
      }
    }
    const startedAtMs = after.startTime === undefined ? undefined : Date.parse(after.startTime);
    if (startedAtMs && !before.runtime)
      this.#queueTime.observe(Math.max(startedAtMs - createdAtMs, 0) / 1000);
    if (isFinished(before.phase) || !isFinished(after.phase)) return;
    this.#finished.inc({ phase: after.phase });
    if (startedAtMs) this.#jobTime.observe((Date.now() - startedAtMs) / 1000);
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, buckets = SECONDS_TO_DAYS): Histogram {
    return new Histogram({ name, help, buckets, registers: [this.registry] });
  }
}

function counterOf({ counters }: JobStatus, name: string): number {
  return counters?.[TASK_GROUP]?.[name] ?? counters?.[JOB_GROUP]?.[name] ?? 0;
}
