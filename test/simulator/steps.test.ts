/** Scenarios of jobs with steps. Each also passes the simulator's own checks, of which one is the result. */
import { expect, it } from "vitest";
import { parseReport } from "../../api/report.ts";
import { calmWorld, workersOf, workloadOf } from "./large-jobs.ts";
import { crashAppMaster, HOUR_MS, SMALL, statusOf, transcribe, until, wait } from "./scenes.ts";
import { runToEnd } from "./simulate.ts";

const SUCCEEDED = /^\s*[\d.]+ job-1\/(map|reduce)\S+ \S+ succeeded/;

function loopOf(maxRounds, taskMs, changes = {}) {
  const workload = workloadOf({ ...SMALL, mapMs: taskMs, reducers: 2, reduceMs: taskMs }, "job");
  const steps = [{ name: "links" }, { name: "rank", repeat: { maxRounds } }, { name: "top" }];
  const map = { ...workload.spec.map, splitSize: 100 };
  return { ...workload, spec: { ...workload.spec, map, steps, ...changes } };
}

const roundOf = (world) => statusOf(world).step?.round ?? -1;
const stagesIn = (attempts) => [...new Set(attempts.map((text) => /([\w.]+)-\d+-\d+-\d+/.exec(text)[1]))];
const copiesOf = ({ files, uid }) =>
  stagesIn(files.list(`/out/_temporary/${uid}/copies`).map(({ name }) => name));
const loseWorkers = (world) => {
  for (const { pod } of workersOf(world)) world.nodes.delete(pod.uid, true);
  for (const { process } of workersOf(world)) process.isAlive = false;
};

it("runs 1,000 rounds on the same pods, beside their data, with bounded scratch and a bounded report", async () => {
  const world = calmWorld({ keepsWorkers: true });
  const workload = loopOf(1000, 10, {
    map: { maxPods: 1, splitSize: 100 },
    reduce: { maxPods: 1, tasks: 1 },
  });
  const job = world.submit(workload);
  let mostHeld = 0;
  await until(world, () => {
    for (const { outputs } of world.workers.values()) mostHeld = Math.max(mostHeld, outputs.size);
    return statusOf(world).phase === "Succeeded";
  });
  expect([world.workers.size, job.ledger.partRequests]).toEqual([1, 0]);
  // A round's input, its maps' output and its result, and one older result while that is copied.
  expect(mostHeld).toBeLessThanOrEqual(4);
  const report = parseReport(job.files.read(`/out/_history/${job.uid}/report.json`), "it");
  const rounds = new Set(report.attempts.map(({ round }) => round));
  expect([...rounds]).toEqual([undefined, 0, 995, 996, 997, 998, 999]);
  expect([report.omittedFromLoops, report.omitted]).toEqual([2 * 994, {}]);
  expect(report.steps.map(({ name, phase, rounds }) => [name, phase, rounds])).toEqual([
    ["links", "Succeeded", 1],
    ["rank", "Succeeded", 1000],
    ["top", "Succeeded", 1],
  ]);
});

it("still reports a straggler when the rest of its round has been left out", async () => {
  const world = calmWorld();
  const workload = loopOf(10, 10, { map: { speculative: false }, reduce: { tasks: 3, speculative: false } });
  const durationMs = ({ stage, index }) => (stage === "rank.2.reduce" && index === 1 ? 15_000 : 10);
  const job = world.submit({ ...workload, durationMs });
  await until(world, () => statusOf(world).phase === "Succeeded");
  const report = parseReport(job.files.read(`/out/_history/${job.uid}/report.json`), "it");
  expect(report.attempts.filter(({ round }) => round === 2)).toMatchObject([
    { role: "reduce", task: 1, isStraggler: true },
  ]);
});

it("makes lost results again from the input, while there is no copy", async () => {
  const world = calmWorld();
  const job = world.submit(loopOf(3, 3000));
  await until(world, () => roundOf(world) === 1);
  expect(copiesOf(job)).toEqual([]);
  loseWorkers(world);
  const lines = transcribe(world, SUCCEEDED);
  await runToEnd(world, HOUR_MS);
  expect(stagesIn(lines).slice(0, 5)).toEqual([
    "links.map",
    "links.reduce",
    "rank.0.map",
    "rank.0.reduce",
    "rank.1.map",
  ]);
});

it("copies a result each minute, removes the older copy, and goes back no further after a loss", async () => {
  const world = calmWorld();
  const job = world.submit(loopOf(20, 5000));
  await until(world, () => copiesOf(job).length === 1);
  const [first] = copiesOf(job);
  await until(world, () => !copiesOf(job).includes(first));
  const [second, ...others] = copiesOf(job);
  expect(others).toEqual([]);
  await wait(world, 25_000);
  loseWorkers(world);
  const lines = transcribe(world, SUCCEEDED);
  await runToEnd(world, HOUR_MS);
  expect(stagesIn(lines)[0]).toBe(`rank.${Number(second.split(".")[1]) + 1}.map`);
});

it("goes on in mid-loop under a new AppMaster whose journal is rounds behind, and repeats no task", async () => {
  // Where workers are kept, the simulator itself refuses a task that runs again.
  const world = calmWorld({ keepsWorkers: true });
  const job = world.submit(loopOf(200, 5));
  await until(world, () => job.ledger.succeededAttempts >= 400);
  const pages = () => job.files.list(`/out/_temporary/${job.uid}/1`).map(({ path }) => job.files.read(path));
  const journaled = () =>
    pages()
      .join()
      .match(/"ended"/g).length;
  await until(world, () => job.ledger.succeededAttempts > journaled() + 10);
  expect(job.ledger.succeededAttempts).toBeLessThan(500);
  crashAppMaster(world);
  await runToEnd(world, HOUR_MS);
  expect(statusOf(world)).toMatchObject({ runtime: { epoch: 2 }, steps: [{}, { rounds: 200 }, {}] });
});

it("swaps pods between steps of different images where maxPods leaves no room for both, and loses nothing", async () => {
  const world = calmWorld({ keepsWorkers: true });
  const steps = [{ name: "a" }, { name: "b", image: "other", repeat: { since: "a", maxRounds: 2 } }];
  const lines = transcribe(world, /released/);
  world.submit(
    loopOf(1, 1000, { steps, map: { maxPods: 1, splitSize: 100 }, reduce: { maxPods: 1, tasks: 0 } }),
  );
  await runToEnd(world, HOUR_MS);
  expect(lines).toEqual(
    ["map-1-0", "map-1-1-s1", "map-1-2"].map(
      (pod) => `appmaster-1: released ${pod}: a pod with other settings needs the room`,
    ),
  );
});

it("runs tasksPerPod tasks in each pod at once", async () => {
  const world = calmWorld();
  const workload = workloadOf({ ...SMALL, maps: 12, mapMs: 10_000 }, "job");
  world.submit({ ...workload, spec: { ...workload.spec, map: { ...workload.spec.map, tasksPerPod: 3 } } });
  await until(world, () => statusOf(world).map?.running === 6);
  expect(workersOf(world).map(({ attempts }) => attempts.size)).toEqual([3, 3]);
  await runToEnd(world, HOUR_MS);
});
