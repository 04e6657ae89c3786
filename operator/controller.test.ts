import { expect, it } from "vitest";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { jobOf, POLICY } from "../test/harness/operator-facts.ts";
import { Controller } from "./controller.ts";
import { NO_METRICS } from "./observers.ts";

/** Runs the first passes over a new job, on a cluster that refuses the pods of these names and keeps none. */
async function begin(spec, refusals = {}) {
  const clock = new ManualClock();
  const jobs = new Map([["uid", jobOf({ spec })]]);
  const ordered = [];
  const nothing = async () => {};
  const cluster = {
    jobs,
    start: nothing,
    recordEvent: nothing,
    saveJobReport: nothing,
    podsOf: () => [],
    priorityOf: () => 0,
    problemWith: () => undefined,
    writeStatus: async (job, status) => Boolean(jobs.set(job.uid, { ...job, status })),
    createPod: async (_, { name }) => {
      ordered.push(name);
      if (refusals[name]) throw new Error("refused");
    },
    refusalOf: (_error, _job, { name }) => refusals[name],
  };
  const log = { info: () => {}, warn: () => {} };
  const caps = { overall: 0, perNamespace: 0 };
  const controller = new Controller({ cluster, clock, policy: POLICY, caps, metrics: NO_METRICS, log });
  await controller.run(new AbortController().signal);
  await clock.advance(0);
  return { ordered, status: jobs.get("uid").status };
}

const steps = Array.from({ length: 40 }, (_, i) => ({ name: `step${i}`, image: `image:${i}` }));

it("tries every shape of pod, however many there are, and still orders the first worker", async () => {
  const { ordered } = await begin({ steps });
  expect([ordered.length, ordered[0], ordered.at(-1)]).toEqual([41, "appmaster-1", "map-1-0"]);
});

it("fails a job at once if the pods of its last step are not valid", async () => {
  const { status } = await begin({ steps }, { "map-1-0-s39": { kind: "Invalid", message: "Not valid." } });
  expect([status.phase, status.message]).toEqual(["Failed", "Not valid."]);
});

it("orders no worker while the AppMaster is refused", async () => {
  const { ordered, status } = await begin({}, { "appmaster-1": { kind: "Quota", message: "waits." } });
  expect([ordered, status.waiting.for]).toEqual([["appmaster-1"], "Quota"]);
});
