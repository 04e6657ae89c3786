import { describe, expect, it } from "vitest";
import { succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";
import { Random } from "../harness/random.ts";
import { prose } from "../harness/words.ts";

const SEED = Number(process.env.SEED ?? 1);
const KILLS = 6;
const files = { in: prose(1, 3000) };
const shape = { map: { splitSize: "8Ki", maxAttempts: 1 }, reduce: { tasks: 6, maxAttempts: 1 } };
// A record that is lost, doubled or out of order changes the bytes.
const PLACES = `
  export const map = (line, ctx) => line.split(" ").forEach((word) => ctx.emit(word, ctx.input.offset));
  export const reduce = (word, places, ctx) => ctx.emit(word, [...places].join());`;

let undisturbed: ReturnType<typeof succeed> | undefined;
async function expectUndisturbed(job) {
  undisturbed ??= succeed({ ...shape, module: PLACES }, { files });
  const [end, calm] = await Promise.all([job.done, undisturbed]);
  expect(end.code, end.stderr).toBe(0);
  expect(end.out.parts()).toEqual(calm.out.parts());
  expect(end.out.names()).toEqual(calm.out.names());
  for (const name of ["Map input records", "Reduce input records", "Bytes Written"])
    expect(end.counters[name], name).toBe(calm.counters[name]);
  await until(() => job.processes().length === 0, job.said);
  expect(job.scratch.names()).toEqual([]);
  return end;
}

const entries = (job, msg) => job.log().filter((entry) => entry.msg === msg);

describe.concurrent("the bytes are those of an undisturbed run", () => {
  it.each([SEED, SEED + 1])(
    "when workers and AppMasters are killed at random, with seed %i",
    async (seed) => {
      // The last reducer cannot end before the last kill, so there is always something to kill.
      const module = `${GATE}${PLACES}
      export async function cleanup(ctx) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        if (ctx.role === "reduce" && ctx.task.index === 5) await gate(ctx, "end");
      }`;
      const job = await startProbed({ ...shape, module }, { files });
      const random = new Random(seed);
      for (let kill = 0; kill < KILLS; kill++) {
        const started = entries(job, "attempt started").length + random.between(1, 12);
        const isAtEnd = () => entries(job, "at the gate end").length > 0;
        await until(() => entries(job, "attempt started").length >= started || isAtEnd(), job.said);
        const kind = ["worker", "appmaster"][kill] ?? random.pick(["worker", "worker", "appmaster"]);
        await until(() => killOne(job, kind, random), job.said);
      }
      job.open("end");
      await expectUndisturbed(job);
    },
  );

  it("when the AppMaster is killed, and no finished map runs again", async () => {
    const module = `${GATE}${PLACES}
      export const setup = (ctx) => ctx.task.index === 4 && gate(ctx, ctx.role);`;
    const [map, reduce] = [shape.map, shape.reduce].map((role) => ({ ...role, speculative: false }));
    const job = await startProbed({ map, reduce, module }, { files });
    for (const [index, role] of ["map", "reduce"].entries()) {
      await job.reach(role);
      process.kill(job.pods(`appmaster-${index + 1}`)[0].pid, "SIGKILL");
      await until(() => entries(job, "planned").length === index + 2, job.said);
      job.open(role);
    }
    await expectUndisturbed(job);
    const maps = entries(job, "attempt started").filter(({ task }) => task.startsWith("map"));
    const everyMap = Array.from({ length: entries(job, "planned")[0].maps }, (_, index) => `map-${index}`);
    expect(maps.map(({ task }) => task).sort()).toEqual(everyMap.sort());
  });
});

it("a child whose worker dies while it boots does not live on", async () => {
  const folder = Folder.temporary({
    in: "a\n",
    "slow-boot.cjs": `
      const { existsSync, writeFileSync } = require("node:fs");
      if (process.argv[1]?.endsWith("child.mjs") && !existsSync(__dirname + "/booting")) {
        const parent = process.ppid;
        writeFileSync(__dirname + "/booting", "");
        while (process.ppid === parent) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }`,
  });
  const env = [{ name: "NODE_OPTIONS", value: `--require ${JSON.stringify(folder.at("slow-boot.cjs"))}` }];
  const module = "export function map(line, ctx) { while (ctx.task.attempt === 0); ctx.emit(line); }";
  const job = await startProbed({ env, module }, { folder, args: ["--workers", "1"] });
  await until(() => folder.has("booting") && entries(job, "attempt started").length > 0, job.said);
  process.kill(job.pods("map")[0].pid, "SIGKILL");
  expect((await job.done).out.lines()).toEqual(["a"]);
  await until(() => job.processes().length === 0, job.said);
  expect(job.scratch.names()).toEqual([]);
});

it("a child whose worker and folder go while its watchdog boots does not live on", async () => {
  const folder = Folder.temporary({
    in: "a\n",
    "slow-watchdog.cjs": `
      const { existsSync, writeFileSync } = require("node:fs");
      const isWatchdog = !require("node:worker_threads").isMainThread;
      if (isWatchdog && !existsSync(__dirname + "/booting")) {
        writeFileSync(__dirname + "/booting", "");
        while (existsSync(process.env.TMPDIR)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
        throw new Error("the working folder is gone");
      }`,
  });
  const preload = JSON.stringify(folder.at("slow-watchdog.cjs"));
  const env = [{ name: "NODE_OPTIONS", value: `--require ${preload}` }];
  const module = `export async function map(line, ctx) {
    if (ctx.task.attempt === 0) await new Promise(() => setInterval(() => {}, 100));
    ctx.emit(line);
  }`;
  const job = await startProbed({ env, module }, { folder, args: ["--workers", "1"] });
  await until(() => folder.has("booting") && entries(job, "attempt started").length > 0, job.said);
  process.kill(job.pods("map")[0].pid, "SIGKILL");
  expect((await job.done).out.lines()).toEqual(["a"]);
  await until(() => job.processes().length === 0, job.said);
});

/** False if there is none just now. */
function killOne(job, kind, random) {
  const victim = random.pick(job.processes().filter((process) => process.kind === kind));
  try {
    return victim !== undefined && process.kill(victim.pid, "SIGKILL");
  } catch (error) {
    if (error.code === "ESRCH") return false;
    throw error;
  }
}
