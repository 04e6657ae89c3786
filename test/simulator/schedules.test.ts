/** Schedules and `after`, under the real controllers. The simulated API server refuses a second job for one time. */
import { expect, it } from "vitest";
import { replaceOperator } from "./faults.ts";
import { calmWorld, workloadOf } from "./large-jobs.ts";
import { HOUR_MS, SMALL, statusOf, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

const MINUTE_MS = 60_000;
const jobOf = (name, spec = {}, more = {}) => {
  const workload = workloadOf({ ...SMALL, mapMs: 200, reduceMs: 200 }, name);
  return { ...workload, spec: { ...workload.spec, ...spec }, ...more };
};
const scheduleIn = (world) => [...world.api.cronJobs.values()][0].status;
const runUntil = (world, time) => world.runUntil(() => false, Date.parse(time));
const reasonOf = (world, name) =>
  statusOf(world, name).conditions?.find(({ type }) => type === "Failed")?.reason;

it.each([1, 2, 3, 4, 5, 6])(
  "makes each time's job once, though leaders die and calls fail (seed %i)",
  async (seed) => {
    const world = calmWorld({}, seed);
    world.apiTrouble = { odds: 0.3, lagMs: 3000 };
    const spec = { schedule: "* * * * *", concurrencyPolicy: "Allow", successfulJobsHistoryLimit: 0 };
    const times = world.schedule(jobOf("minutely", { ttlSecondsAfterFinished: 0 }), spec);
    // Each leader dies within moments of a scheduled time, between any two of its calls.
    for (let minute = 1; minute <= 15; minute++)
      world.clock.after(minute * MINUTE_MS + world.random.between(0, 30), () =>
        replaceOperator(world, world.random.between(0, 17_000)),
      );
    await wait(world, 15.5 * MINUTE_MS);
    world.apiTrouble = { odds: 0, lagMs: 10 };
    await wait(world, 25_000);
    expect(times).toEqual(Array.from({ length: 15 }, (_, i) => (i + 1) * MINUTE_MS));
    expect(scheduleIn(world)).toMatchObject({ phase: "Scheduled", lastSuccessfulTime: expect.any(String) });
  },
);

it("keeps a job that has no time to live until its schedule has recorded it", async () => {
  const world = calmWorld();
  const times = world.schedule(jobOf("minutely", { ttlSecondsAfterFinished: 0 }), { schedule: "* * * * *" });
  await until(world, () => times.length > 0);
  const { api } = world;
  const { putCronJob } = api;
  api.putCronJob = () => {
    throw new Error("a webhook refuses the status");
  };
  await wait(world, 40_000);
  expect([...api.jobs.values()].map(({ status }) => status.phase)).toEqual(["Succeeded"]);
  api.putCronJob = putCronJob;
  await wait(world, 15_000);
  expect([times, api.jobs.size]).toEqual([[MINUTE_MS], 0]);
});

it.each([
  ["spring", "2026-03-28T12:00Z", "2026-03-30T01:00Z", ["2026-03-29T01:30", "2026-03-30T00:30"]],
  ["autumn", "2026-10-24T12:00Z", "2026-10-26T02:00Z", ["2026-10-25T00:30", "2026-10-26T01:30"]],
])("runs once each night through the change of the clocks in %s", async (_, from, to, expected) => {
  const world = calmWorld({ startMs: Date.parse(from) });
  const times = world.schedule(jobOf("nightly"), { schedule: "30 2 * * *", timeZone: "Europe/Berlin" });
  await runUntil(world, to);
  expect(times.map((ms) => new Date(ms).toISOString().slice(0, 16))).toEqual(expected);
  expect(scheduleIn(world).phase).toBe("Scheduled");
});

it("makes one job, for the latest time, after the operator was away for a day", async () => {
  const world = calmWorld();
  const times = world.schedule(jobOf("hourly"), { schedule: "@hourly" });
  await wait(world, HOUR_MS - 1);
  await wait(world, HOUR_MS / 2);
  replaceOperator(world, 24 * HOUR_MS);
  await world.runUntil(() => false, 25.9 * HOUR_MS);
  expect([times, scheduleIn(world).phase]).toEqual([[HOUR_MS, 25 * HOUR_MS], "Scheduled"]);
});

it("a job waits with no pod and no seat for those before it, and remembers one that is gone", async () => {
  const world = calmWorld({ caps: { overall: 1, perNamespace: 0 } });
  const last = world.submit(jobOf("last", { after: ["first", "second"] }));
  world.submit(jobOf("second", { after: ["first"] }, { durationMs: () => 30_000 }));
  await wait(world, 5000);
  world.submit(jobOf("first", { ttlSecondsAfterFinished: 0 }));
  await until(world, () => statusOf(world, "second").phase === "Running");
  replaceOperator(world, 0);
  await wait(world, 10_000);
  expect([...world.api.jobs.values()].map(({ name }) => name)).toEqual(["last", "second"]);
  expect(statusOf(world, "last")).toMatchObject({
    phase: "Queued",
    message: "The job waits until second has succeeded.",
  });
  expect(world.api.podsOf(last.uid)).toEqual([]);
  await runToEnd(world, HOUR_MS);
  expect(statusOf(world, "last").phase).toBe("Succeeded");
});

it("a job fails if one before it fails, never appears, or waits for it", async () => {
  const world = calmWorld();
  world.submit(jobOf("broken", {}, { hasPoison: true, onlyThrows: true }));
  const after = { follower: ["broken"], orphan: ["absent"], hen: ["egg"], egg: ["hen"] };
  for (const [name, names] of Object.entries(after)) world.submit(jobOf(name, { after: names }));
  await wait(world, 290_000);
  expect(Object.keys(after).filter((name) => reasonOf(world, name) !== "DependencyFailed")).toEqual([
    "orphan",
  ]);
  expect(statusOf(world, "hen").message + statusOf(world, "egg").message).toMatch(
    /hen after egg after hen|egg after hen after egg/,
  );
  await wait(world, 20_000);
  expect(statusOf(world, "orphan").message).toContain("did not appear within 300 s");
});
