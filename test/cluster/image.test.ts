import { beforeAll, expect, it } from "vitest";
import { tgzOf } from "../harness/archives.ts";
import { Namespace } from "./namespace.ts";
import { FAULT_SECONDS, testcluster } from "./tools.ts";

const image = "only-python:test";
const space = new Namespace("image");

const SCRIPTS = {
  "mapper.py": `#!/usr/bin/env python3
import sys, words
for line in sys.stdin:
    for word in words.split(line): print(word, 1, sep="\\t")
`,
  "words.py": `
stop = open("lists/stop.txt").read().split()
def split(line): return [word for word in line.split() if word not in stop]
`,
  "reducer.py": `
import itertools, sys
for word, lines in itertools.groupby(sys.stdin, lambda line: line.split("\\t")[0]):
    print(word, sum(1 for _ in lines), sep="\\t")
`,
};

beforeAll(async () => {
  await testcluster("image-without-node", image);
  const lists = await tgzOf([{ name: "stop.txt", content: "the\n" }]);
  space.data.write({ "in/a.txt": "the sea the ship\n", "in/b.txt": "sea\n", "lists.tgz": lists });
  // The quota refuses any container without a memory limit, and the range gives one.
  const limits = [{ type: "Container", default: { memory: "1Gi" } }];
  const hard = { "requests.cpu": "4", "limits.memory": "16Gi" };
  await space.apply(
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "scripts" }, data: SCRIPTS },
    { apiVersion: "v1", kind: "LimitRange", metadata: { name: "range" }, spec: { limits } },
    { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "quota" }, spec: { hard } },
  );
});

it("runs a Python mapper and reducer in an image without Node, under a quota", async () => {
  const job = await space.submit("python", {
    image,
    files: [
      ...Object.keys(SCRIPTS).map((key) => ({ configMap: { name: "scripts", key } })),
      { path: "/data/lists.tgz", name: "lists", archive: true },
    ],
    map: { command: ["./mapper.py"], maxPods: 2 },
    reduce: { command: ["python3", "reducer.py"], tasks: 1 },
  });
  await job.succeeded();
  expect(job.out.lines()).toEqual(["sea\t2", "ship\t1"]);
});

it("runs a module there, whose programs see only the image, and which can start a Node", async () => {
  const module = `
    import { execFileSync } from "node:child_process";
    const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
    export function setup(ctx) {
      ctx.emit("node on PATH", run("sh", "-c", "command -v node || echo none"));
      ctx.emit("variables", run("sh", "-c", "env | grep -E '^LD_|mapreduce/runtime' || echo none"));
      ctx.emit("libraries", run("sh", "-c", "grep mapreduce/runtime /proc/$$/maps || echo none"));
      ctx.emit("user", run("id", "-u"));
      ctx.emit("own Node", run(process.execPath, "-p", "6 * 7"));
    }
    export const map = () => {};`;
  const input = [{ path: "/data/in/b.txt" }];
  const job = await space.submit("module", { image, module, input, reduce: { tasks: 0 } });
  await job.succeeded();
  expect(Object.fromEntries(job.out.lines().map((line) => line.split("\t")))).toEqual({
    "node on PATH": "none",
    variables: "none",
    libraries: "none",
    user: "1000",
    "own Node": "42",
  });
});

it("says why an image is missing, or cannot run a worker, and what to do", async () => {
  const main = (settings) => ({ podTemplate: { spec: { containers: [{ name: "main", ...settings }] } } });
  const missing = await space.submit("missing", {
    image: "absent:test",
    map: { maxPods: 1, ...main({ imagePullPolicy: "Never" }) },
  });
  const unfit = await space.submit("unfit", {
    image,
    map: { maxPods: 1, ...main({ env: [{ name: "NODE_OPTIONS", value: "--odd" }] }) },
  });
  // The wait for a fault is the one with the short deadline.
  const fault = (cause: string) => new RegExp(`${cause}.* ${FAULT_SECONDS} s\\.`, "s");
  await expect
    .poll(missing.message)
    .toMatch(fault("A map pod cannot get its image: .*absent:test.*Check the image"));
  await expect
    .poll(unfit.message)
    .toMatch(fault("cannot run the worker in the image .*only-python:test.*--odd"));
});
