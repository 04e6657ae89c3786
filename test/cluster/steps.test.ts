import { expect, it } from "vitest";
import { succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { Random } from "../harness/random.ts";
import { Namespace } from "./namespace.ts";
import { testcluster } from "./tools.ts";

const space = new Namespace("steps");
const nameOf = (pod) => pod.metadata.name;

const random = new Random(1);
const page = () => `p${random.between(0, 500)}`;
const LINKS = Array.from({ length: 4000 }, () => `${page()} ${page()}\n`).join("");

/** The example, whose maps wait until the gate's file holds a number above their round. */
const PAGERANK = `${new Folder("examples/pagerank").text("pagerank.ts")}
  import { readFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  rank.setup = async ({ params, step }) => {
    while (params.gate && Number(readFileSync(params.gate, "utf8")) <= step.round) await sleep(100);
  };`;

it("gives PageRank's bytes on three nodes, after it loses workers and its AppMaster in mid-loop", async () => {
  const spec = {
    module: PAGERANK,
    params: { damping: 0.85 },
    map: { splitSize: "8Ki", maxAttempts: 1, speculative: false },
    reduce: { tasks: 6, maxAttempts: 1, speculative: false },
    steps: [
      { name: "links" },
      { name: "rank", repeat: { while: "delta", above: 0.0001, maxRounds: 50 } },
      { name: "top", sort: { total: true, order: ["desc"] } },
    ],
  };
  const local = await succeed(spec, { files: { in: LINKS } });

  const labelSelector = { matchLabels: { "mapreduce.dev/job": "pagerank", "mapreduce.dev/role": "map" } };
  const spread = {
    maxSkew: 1,
    topologyKey: "kubernetes.io/hostname",
    whenUnsatisfiable: "DoNotSchedule",
    labelSelector,
  };
  space.data.write({ in: LINKS, gate: "0" });
  const job = await space.submit("pagerank", {
    ...spec,
    params: { ...spec.params, gate: "/data/gate" },
    podTemplate: { spec: { topologySpreadConstraints: [spread] } },
    map: { ...spec.map, tasksPerPod: 2, maxPods: 3 },
    // With settings of its own, the reduce pod runs no maps, and holds each round's whole result.
    reduce: { ...spec.reduce, tasksPerPod: 2, maxPods: 1, resources: { requests: { cpu: "400m" } } },
  });
  const holdAt = async (round: number) => {
    space.data.write({ gate: String(round) });
    await expect.poll(job.status).toMatchObject({ step: { name: "rank", round }, map: { running: 6 } });
    return job.running(3, "map");
  };
  const remove = (...pods) => space.kubectl(["delete", "pod", ...pods.map(nameOf), "--now"]);

  const first = await holdAt(2);
  expect(new Set(first.map(({ spec }) => spec.nodeName)).size).toBe(3);
  await remove(first[0], ...(await job.running(1, "reduce")));

  const workers = await holdAt(4);
  await remove(...(await job.running(1, "appmaster")));
  await expect.poll(job.reasons).toContain("AppMasterLost");
  expect((await holdAt(6)).map(nameOf)).toEqual(workers.map(nameOf));

  await remove(workers[2], ...(await job.running(1, "appmaster")));
  space.data.write({ gate: "50" });
  const status = await job.succeeded();
  expect(job.out.parts()).toEqual(local.out.parts());
  expect(status.counters.user.delta).toBe(local.counters.delta);
  expect(status.steps.map(({ name, phase }) => [name, phase])).toEqual(
    spec.steps.map(({ name }) => [name, "Succeeded"]),
  );
  expect((await job.events()).map(({ message }) => message).join("\n")).toMatch(/step rank/);
  await expect.poll(job.pods).toEqual([]);
});

it("gives a step with its own image and resources its own pods", async () => {
  const image = "only-python:test";
  await testcluster("image-without-node", image);
  const module = `
    import { execFileSync } from "node:child_process";
    const hasNode = () => execFileSync("sh", ["-c", "command -v node || true"], { encoding: "utf8" }) !== "";
    export const first = { map: (line, ctx) => ctx.emit(line, [hasNode()]) };
    export const second = { map: ({ key, value }, ctx) => ctx.emit(key, [...value, hasNode()]) };
    export const third = second;`;
  const own = { resources: { requests: { cpu: "300m" } } };
  space.data.write({ line: "a\n" });
  const job = await space.submit("images", {
    module,
    input: [{ path: "/data/line" }],
    map: { maxPods: 1 },
    reduce: { tasks: 1, maxPods: 1 },
    steps: [{ name: "first" }, { name: "second", image, map: own, reduce: own }, { name: "third" }],
  });
  await job.succeeded();
  expect(job.out.lines()).toEqual(["a\t[true,false,true]"]);
});
