import { expect } from "vitest";
import type { S3Spec } from "../../../api/spec/s3.ts";
import { joinPath, type Storage } from "../../../storage/storage.ts";
import { VolumeStorage } from "../../../storage/volume/volume.ts";
import { mapreduce, succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { startProbed } from "../../harness/probe.ts";

interface Place {
  storage: Storage;
  path: string;
  s3?: S3Spec;
}

const LINES = 150_000;
const FILES = {
  "in/large +%é.txt": Array.from({ length: LINES }, (_, i) => `key-${i % 997} value-${i}\n`).join(""),
  "in/small.txt": "key-1 last",
  "suffix.txt": "!",
  // A key's values are joined in their order, so the bytes show any that is lost, doubled or moved.
  "job.js": `
    import { readFileSync } from "node:fs";
    export const map = (line, ctx) => ctx.emit(...line.split(" "));
    export const reduce = (key, values, ctx) => ctx.emit(key, [...values].join() + readFileSync("suffix.txt"));`,
};
const KILLS = ["create 1", "publish part-00000", "stage _SUCCESS"];

/** Runs one job here and on a volume, and kills AppMasters in the middle of both commits. Returns its counters. */
export async function expectSameAsOnVolume(place: Place) {
  const volume = { storage: new VolumeStorage(), path: Folder.temporary().path };
  const [here, there] = await Promise.all([runIn(place), runIn(volume)]);
  expect(Object.keys(here.files).sort()).toEqual([
    "_SUCCESS",
    "_commits",
    "_history",
    "part-00000",
    "part-00001",
  ]);
  expect(here.files).toEqual(there.files);
  expect(
    Object.values(here.files)
      .join("")
      .match(/value-|last!/g),
  ).toHaveLength(LINES + 1);
  return here.counters;
}

async function runIn({ storage, path, s3 }: Place) {
  const at = (name: string) => joinPath(path, name);
  await storage.makeFolder(at("in"));
  for (const [name, text] of Object.entries(FILES)) await storage.write(at(name), text);
  const spec = {
    input: [{ path: at("in/*.txt"), s3 }],
    output: { path: at("out"), s3 },
    module: { path: at("job.js") },
    files: [{ path: at("suffix.txt") }],
    map: { splitSize: "700Ki", speculative: false },
    reduce: { tasks: 2 },
  };
  const job = await startProbed(spec, { faults: KILLS.map((after) => ({ after, how: "SIGKILL" })) });
  const { code, stderr, counters } = await job.done;
  expect(code, stderr).toBe(0);
  expect(job.pods("appmaster")).toHaveLength(KILLS.length + 1);
  const files: Record<string, string | undefined> = {};
  for (const entry of await storage.list(at("out")))
    files[entry.name] = entry.kind === "file" ? String(await storage.read(entry.path)) : undefined;
  return { files, counters };
}

/** A map that ends in mid-file drops its connection, which must not cost the next map a new process. */
export async function expectOneProcessForAllSplits({ storage, path, s3 }: Place) {
  const input = joinPath(path, "large");
  await storage.write(input, `${"x".repeat(999)}\n`.repeat(4000));
  const module = `export const setup = (ctx) => ctx.count("process " + process.pid); export function map() {}`;
  const spec = { input: [{ path: input, s3 }], module, map: { splitSize: 1_000_000 }, reduce: { tasks: 1 } };
  const { counters } = await succeed(spec, { args: ["--workers", "1"] });
  const tasksByProcess = Object.entries(counters).filter(([name]) => name.startsWith("process "));
  expect(tasksByProcess.map(([, tasks]) => tasks)).toEqual([5]);
}

/** Puts a file, streams it and reads the result, as a Hadoop user would. `hdfs` leads to where bare paths do. */
export async function expectHadoopCommandsToWork(generic: string[], hdfs: string) {
  const local = Folder.temporary({ "a b.txt": "b\t2\na\t1\n" });
  const hadoop = async (command: string[], ...args: string[]) => {
    const { code, stdout, stderr } = await mapreduce([...command, ...generic, ...args]);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const fs = ["hadoop", "fs"];
  await hadoop(fs, "-put", local.path, "/logs");
  await hadoop(["streaming"], "-input", `${hdfs}/logs/*.txt`, "-output", "sorted", "-mapper", "cat");
  expect(await hadoop(fs, "-cat", "hdfs:///user/*/sorted/part-*")).toBe("a\t1\nb\t2\n");
}

/** A table with a checkpoint gets one more day, and then the same again. */
export async function expectCheckpointToWork({ storage, path, s3 }: Place) {
  const at = (name: string) => joinPath(path, name);
  await storage.makeFolder(at("in"));
  const spec = {
    input: [{ path: at("in"), s3 }],
    output: { path: at("table"), s3, format: "jsonl", partitionBy: ["day"], overwritePartitions: true },
    checkpoint: { keep: true },
    module: `export const count = { map: (day, ctx) => ctx.emit(day, 1), combine: (a, b) => a + b };
      export const rows = { map: ({ key, value }, ctx) => ctx.write({ day: key, n: value }) };`,
    steps: [
      { name: "count", map: { splitSize: 4 } },
      { name: "rows", reduce: { tasks: 0 } },
    ],
  };
  const launched = async (more: object = {}) =>
    (await succeed({ ...spec, ...more })).counters["Launched map tasks"];
  await storage.write(at("in/1"), "a\na\n");
  expect(await launched()).toBe(2);
  await storage.write(at("in/2"), "b\na\n");
  expect(await launched()).toBe(2);
  // Only the last step runs, on the result that the step before it has stored.
  expect(await launched({ output: { ...spec.output, suffix: ".jsonl" }, checkpoint: {} })).toBe(1);
  expect((await storage.list(at("table/day=a"))).map(({ name }) => name)).toEqual(["part-00000.jsonl"]);
  expect(String(await storage.read(at("table/day=a/part-00000.jsonl")))).toBe('{"n":3}\n');
}
