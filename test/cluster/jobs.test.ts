import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { countWords, WORD_COUNT } from "../harness/words.ts";
import { Namespace } from "./namespace.ts";
import { kubectl, OPERATOR_NAME, OPERATOR_NAMESPACE, operatorPods, scrape } from "./tools.ts";

const space = new Namespace("jobs");

function pythonLibrary() {
  const where = "import os; print(os.path.dirname(os.__file__), end='')";
  const library = new Folder(execFileSync("python3", ["-c", where], { encoding: "utf8" }));
  const sources = library.names().filter((name) => /^[a-z].*\.py$/.test(name));
  return Object.fromEntries(sources.map((name) => [name, library.text(name)]));
}

describe("the example", () => {
  it("counts the words of Python's library, to the same bytes as on one machine", async () => {
    const books = pythonLibrary();
    expect(Object.keys(books).length).toBeGreaterThan(100);
    space.data.sub("books").write(books);
    await space.kubectl(["apply", "-f", "examples/wordcount/cluster.yaml"]);
    const job = space.job("wordcount");
    const status = await job.succeeded();

    const [counts, local] = [space.data.sub("counts"), Folder.temporary().sub("counts")];
    const paths = ["--input", space.data.at("books"), "--output", local.path];
    await mapreduce(["run", "examples/wordcount/cluster.yaml", ...paths]);
    expect(counts.lines().sort()).toEqual(countWords(Object.values(books)));
    expect(counts.parts()).toEqual(local.parts());
    expect(counts.names()).toEqual(["_SUCCESS", "_commits", "_history", "part-00000", "part-00001"]);

    expect(status).toMatchObject({
      conditions: [{ type: "Complete", status: "True" }],
      reduce: { total: 2, succeeded: 2, running: 0, failed: 0, percent: 100 },
      counters: { TaskCounter: { REDUCE_OUTPUT_RECORDS: counts.lines().length } },
      observedGeneration: 1,
    });
    await expect.poll(job.reasons).toEqual(expect.arrayContaining(["Started", "Succeeded"]));
    await expect.poll(job.pods).toEqual([]);
    expect(await space.kubectl(["get", "mrj"])).toMatch(
      /PHASE +MAP% +REDUCE% +AGE\nwordcount +Succeeded +100 +100/,
    );
  });

  it("is counted in the metrics, which both replicas serve", async () => {
    const pods = await operatorPods();
    const pages = await Promise.all(pods.map((pod) => scrape(pod)));
    expect(pages.map((page) => /^mapreduce_leader (\d)/m.exec(page)?.[1]).sort()).toEqual(["0", "1"]);
    expect(pages.join("")).toMatch(/^mapreduce_jobs\{phase="Succeeded"\} [1-9]/m);
    expect(pages.join("")).not.toContain("wordcount");
    for (const pod of pods)
      expect([await scrape(pod, "healthz"), await scrape(pod, "readyz")]).toEqual(["ok\n", "OK"]);
  });
});

it("runs map pods and reduce pods on several nodes, each with its settings", async () => {
  const books = pythonLibrary();
  space.data.sub("library").write(books);
  const module = `${WORD_COUNT}
    import { existsSync, readFileSync } from "node:fs";
    import { setTimeout as sleep } from "node:timers/promises";
    export async function setup(ctx) {
      const { LITERAL, AWS_REGION, SIDE } = process.env;
      ctx.count([ctx.role, SIDE, LITERAL, AWS_REGION, readFileSync("/settings/colour", "utf8")].join(" "));
      while (ctx.task.index > 3 && !existsSync("/data/go")) await sleep(50);
    }`;
  const side = (value) => ({ spec: { containers: [{ name: "main", env: [{ name: "SIDE", value }] }] } });
  const { volumes, volumeMounts } = space.manifest("any").spec;
  const data = { "job.js": module, colour: "teal" };
  await space.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data });
  const job = await space.submit("settings", {
    input: [{ path: "/data/library/*.py" }],
    module: { configMap: { name: "settings", key: "job.js" } },
    env: [{ name: "LITERAL", value: "given" }],
    envFrom: [{ secretRef: { name: "s3" } }],
    volumes: [...volumes, { name: "settings", configMap: { name: "settings" } }],
    volumeMounts: [...volumeMounts, { name: "settings", mountPath: "/settings" }],
    podTemplate: { metadata: { labels: { team: "blue" } } },
    scratch: { size: "1Gi" },
    map: {
      maxPods: 3,
      splitSize: "300Ki",
      podTemplate: side("left"),
      resources: { limits: { memory: "400Mi" } },
    },
    reduce: { tasks: 2, podTemplate: side("right") },
  });

  const pods = await job.running(6);
  const shapes = pods.map(({ metadata: { labels }, spec }) => [
    labels["mapreduce.dev/role"],
    labels.team,
    spec.containers[0].resources.limits?.memory,
  ]);
  const [map, reduce] = [
    ["map", "blue", "400Mi"],
    ["reduce", "blue", undefined],
  ];
  expect(shapes).toEqual([["appmaster", "blue", undefined], map, map, map, reduce, reduce]);
  expect(new Set(pods.map(({ spec }) => spec.nodeName)).size).toBeGreaterThan(1);

  space.data.write({ go: "" });
  const status = await job.succeeded();
  expect(status.counters.user).toEqual({
    "map left given us-east-1 teal": status.map.total,
    "reduce right given us-east-1 teal": 2,
  });
  expect(job.out.lines().sort()).toEqual(countWords(Object.values(books)));
  await expect.poll(job.pods).toEqual([]);
});

it("says what to request when the AppMaster outgrows its request, which a small job's does not", async () => {
  space.data.write({ "one-line": "a b\n" });
  const spec = { input: [{ path: "/data/one-line" }], module: WORD_COUNT };
  const appMaster = { resources: { requests: { memory: "16Mi" } } };
  const tight = await space.submit("tight", { ...spec, appMaster });
  const usual = await space.submit("usual", spec);
  expect((await tight.succeeded()).warnings).toEqual([
    expect.stringMatching(/the 16Mi that it requests.* spec.appMaster.resources.requests.memory to \d+Mi/),
  ]);
  expect((await usual.succeeded()).warnings).toBeUndefined();
});

describe("the API server", () => {
  it.each([
    [{ map: { splitsize: 1 } }, /unknown field "(spec.map.)?splitsize"/],
    [{ map: { splitSize: "64MB" } }, "spec.map.splitSize"],
    [{ module: { inline: "a", path: "/b" } }, "exactly one of inline, path and configMap"],
  ])("refuses %j", async (spec, message) => {
    await expect(space.submit("refused", spec)).rejects.toThrow(message);
  });

  it("freezes all of a spec but the few fields that may change", async () => {
    const job = await space.submit("frozen", {
      suspend: true,
      params: { n: 1 },
      env: [{ name: "A", value: "1" }],
    });
    const changes = [
      { params: { n: 2 } },
      { params: null },
      { env: [{ name: "A", value: "2" }] },
      { output: { overwrite: true } },
      { reduce: { tasks: 3 } },
    ];
    for (const change of changes) await expect(job.patch(change)).rejects.toThrow("cannot change");
    await job.patch({ map: { maxPods: 2 }, activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 60 });
    await expect.poll(job.status).toMatchObject({ phase: "Suspended", observedGeneration: 2 });
  });

  it.each(["get secrets", "list secrets", "create pods/exec", "update mapreducejobs", "get nodes"])(
    "does not let the operator %s",
    async (right) => {
      const [verb, target] = right.split(" ");
      const [resource, subresource = ""] = target.split("/");
      const user = `system:serviceaccount:${OPERATOR_NAMESPACE}:${OPERATOR_NAME}`;
      const asked = kubectl([
        "auth",
        "can-i",
        verb,
        resource,
        `--subresource=${subresource}`,
        "-n",
        space.name,
        "--as",
        user,
      ]);
      await expect(asked).rejects.toMatchObject({ stdout: "no\n" });
    },
  );
});
