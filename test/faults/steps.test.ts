/** A loop that is harmed in its third round. */
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { succeed } from "../harness/command.ts";
import type { Folder } from "../harness/folder.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";
import { prose } from "../harness/words.ts";

const files = { in: prose(1, 600) };
// Each round's values depend on the order of the last one's, on a broadcast and on a counter.
const MODULE = `${GATE}
  const mix = (values) => [...values].reduce((hash, value) => (31 * hash + value) % 1000003, 7);
  export const words = {
    map: (line, ctx) => line.split(" ").forEach((word) => ctx.emit(word, ctx.input.offset)),
    reduce: (word, places, ctx) => ctx.emit(word, mix(places)),
  };
  export const salt = { map: ({ value }, ctx) => ctx.emit(0, value), reduce: (key, values, ctx) => ctx.emit(key, mix(values)) };
  let pinch;
  export const stir = {
    async setup(ctx) {
      for await (const { value } of ctx.read("salt")) pinch = value + (ctx.counters.stir.total ?? 0);
      if (ctx.params.gates && ctx.step.round === 2 && ctx.role === ctx.params.gates) await gate(ctx, "loop");
    },
    map({ key, value }, ctx) {
      ctx.emit(key, value + pinch);
      ctx.emit(key.slice(0, 1), value);
    },
    reduce(key, values, ctx) {
      const value = mix(values);
      ctx.count("total", value);
      ctx.emit(key, value);
    },
  };`;
const SPEC = {
  module: MODULE,
  map: { splitSize: "8Ki", maxAttempts: 1, speculative: false },
  reduce: { tasks: 3, maxAttempts: 1, speculative: false },
  steps: [
    { name: "words" },
    { name: "salt", reduce: { tasks: 1 } },
    { name: "stir", from: ["words"], broadcast: ["salt"], repeat: { maxRounds: 5 } },
  ],
};

let undisturbed: ReturnType<typeof succeed> | undefined;
async function expectUndisturbed(job) {
  job.open("loop");
  undisturbed ??= succeed(SPEC, { files });
  const [end, calm] = await Promise.all([job.done, undisturbed]);
  expect(end.code, end.stderr).toBe(0);
  expect(end.out.parts()).toEqual(calm.out.parts());
  expect(end.out.names()).toEqual(calm.out.names());
  for (const name of ["Map input records", "Reduce input records", "total"])
    expect(end.counters[name], name).toBe(calm.counters[name]);
  await until(() => job.processes().length === 0, job.said);
  expect(job.scratch.names()).toEqual([]);
}

async function heldAt(role: string, more: object = {}) {
  const job = await startProbed({ ...SPEC, params: { gates: role }, ...more }, { files });
  await job.reach("loop");
  return job;
}

const startsOf = (job, prefix: string) =>
  job.log().filter(({ msg, task }) => msg === "attempt started" && task.startsWith(prefix)).length;
const workersOf = (job) => job.processes().filter(({ kind }) => kind === "worker");
const killWorkers = (job) => workersOf(job).map(({ pid }) => process.kill(pid, "SIGKILL"));
const killAppMaster = (job) => process.kill(job.pods("appmaster-1")[0].pid, "SIGKILL");

function flipBytes(folder: Folder, isVictim: (name: string) => boolean) {
  const victims = folder.files().filter(isVictim);
  expect(victims).not.toEqual([]);
  for (const path of victims.map((name) => folder.at(name))) {
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
  }
}

async function heldWithCopies() {
  const job = await heldAt("map", { env: [{ name: "COPY_EVERY_MS", value: "0" }] });
  const isCopied = (task: string) =>
    job.out
      .files()
      .filter((name) => name.includes("journal") && !name.includes("/."))
      .flatMap((name) => JSON.parse(job.out.text(name)).entries)
      .some(({ type, attempt }) => type === "copied" && attempt.startsWith(task));
  const needed = ["salt.reduce-0", "stir.1.reduce-0", "stir.1.reduce-1", "stir.1.reduce-2"];
  await until(() => needed.every(isCopied), job.said);
  return job;
}

describe.concurrent("the bytes are those of an undisturbed run", () => {
  it.each(["map", "reduce"])("when every worker and the AppMaster die at once, in a %s", async (role) => {
    const job = await heldAt(role);
    const before = startsOf(job, "words.");
    killAppMaster(job);
    killWorkers(job);
    await expectUndisturbed(job);
    expect(startsOf(job, "words.")).toBe(2 * before);
  });

  it("when the AppMaster dies, and no task runs again", async () => {
    const job = await heldAt("map");
    killAppMaster(job);
    await until(() => job.log().filter(({ msg }) => msg === "planned").length === 2, job.said);
    await expectUndisturbed(job);
    const tasks = job.log().flatMap(({ msg, task }) => (msg === "attempt started" ? [task] : []));
    expect(tasks).toEqual([...new Set(tasks)]);
  });

  it("when a worker of two slots dies", async () => {
    const job = await heldAt("map", { map: { ...SPEC.map, tasksPerPod: 2 } });
    process.kill(workersOf(job)[0].pid, "SIGKILL");
    await expectUndisturbed(job);
  });

  it("when the results on the workers' disks are damaged", async () => {
    const job = await heldAt("map");
    const before = startsOf(job, "stir.1.");
    flipBytes(job.scratch, (name) => name.includes("stir.1.reduce"));
    await expectUndisturbed(job);
    expect(startsOf(job, "stir.1.")).toBeGreaterThan(before);
  });

  it("when every worker dies after a copy, and the job goes no further back", async () => {
    const job = await heldWithCopies();
    const earlier = () => ["words.", "salt.", "stir.0.", "stir.1."].map((prefix) => startsOf(job, prefix));
    const before = earlier();
    killWorkers(job);
    await expectUndisturbed(job);
    expect(earlier()).toEqual(before);
  });

  it("when the copies are damaged too", async () => {
    const job = await heldWithCopies();
    const before = startsOf(job, "stir.1.");
    flipBytes(job.out, (name) => name.includes("copies/stir.1."));
    killWorkers(job);
    await expectUndisturbed(job);
    expect(startsOf(job, "stir.1.")).toBeGreaterThan(before);
  });
});

it("redoes all that read a lost result which comes out differently the second time", async () => {
  const module = `${GATE}
    export const draw = { map: (line, ctx) => ctx.emit(line, Math.random()) };
    export const use = {
      async map({ value }, ctx) {
        if (ctx.task.index === 1) await gate(ctx, "second");
        ctx.write(String(value));
      },
    };`;
  const steps = [
    { name: "draw", reduce: { tasks: 1 } },
    { name: "pass", module: { inline: "export const map = ({ key, value }, ctx) => ctx.emit(key, value);" } },
    { name: "use", from: ["draw", "pass"], reduce: { tasks: 0 } },
  ];
  const spec = { module, steps, map: { speculative: false }, reduce: { tasks: 1 } };
  const job = await startProbed(spec, { files: { in: "a\n" } });
  const isDone = ({ msg, task }) => msg === "attempt succeeded" && task === "use.map-0";
  await job.reach("second");
  await until(() => job.log().some(isDone), job.said);
  killWorkers(job);
  job.open("second");
  const { code, stderr, out } = await job.done;
  expect(code, stderr).toBe(0);
  expect(startsOf(job, "draw.map")).toBe(2);
  const [first, second] = out.lines();
  expect([Number(first) < 1, second]).toEqual([true, first]);
});
