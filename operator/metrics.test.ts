import { expect, it } from "vitest";
import { DurationTally } from "../appmaster/core/state/duration-tally.ts";
import { Metrics } from "./metrics.ts";

it("counts each attempt and fault once, in its bucket, under a new leader too", async () => {
  const tally = new DurationTally();
  const statusAfter = (durationsMs, faults) => {
    for (const durationMs of durationsMs) tally.add(durationMs);
    const counters = { TaskCounter: { FAILED_SHUFFLE: faults }, JobCounter: { NUM_KILLED_REDUCES: faults } };
    return { phase: "Running", counters, runtime: { losses: faults, durations: tally.rows("map") } };
  };
  const counted = statusAfter([50, 2000], 1);
  const next = statusAfter([1500, 2500, 20_000_000], 3);
  const metrics = new Metrics(() => [{ status: { waiting: { for: "Quota" } } }]);
  metrics.observeChange({ status: counted }, next);
  metrics.observeChange({ status: next }, next);

  expect((await metrics.registry.metrics()).split("\n")).toEqual(
    expect.arrayContaining([
      'mapreduce_task_duration_seconds_bucket{le="1",role="map"} 0',
      'mapreduce_task_duration_seconds_bucket{le="3",role="map"} 2',
      'mapreduce_task_duration_seconds_bucket{le="+Inf",role="map"} 3',
      'mapreduce_task_duration_seconds_sum{role="map"} 20004',
      'mapreduce_attempts_total{role="map",outcome="succeeded"} 3',
      'mapreduce_attempts_total{role="reduce",outcome="killed"} 2',
      "mapreduce_shuffle_failures_total 2",
      "mapreduce_appmasters_lost_total 2",
      'mapreduce_jobs_waiting{cause="Quota"} 1',
    ]),
  );
});
