/** The guides, on this machine. test/cluster/ runs their commands for a cluster. */
import { cpSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, type ExpectStatic, expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";
import { blocksOf, GUIDES, shell } from "../harness/docs.ts";
import { Folder } from "../harness/folder.ts";
import { Reader } from "../harness/reader.ts";

/** With no cluster here, a block's first command prints its job. Only an input on the cluster can be printed. */
async function follow(guide: string, expect: ExpectStatic) {
  const specs: unknown[] = [];
  const print = async (script: string, { folder }: Reader) => {
    const [first = ""] = script.replaceAll("\\\n", "").split("\n");
    const flags = first.startsWith("mapreduce submit") ? "--input /data/in --print" : "--print";
    const { code, stdout, stderr } = await shell(`${first} ${flags}`, { cwd: folder.path });
    expect(code, stderr).toBe(0);
    const job = parseAllDocuments(stdout).find((document) => document.get("kind") === "MapReduceJob");
    specs.push(validate(specSchema, job?.toJS().spec));
  };
  const { folder, printed } = await new Reader(expect, print).follow(guide);
  return { folder, printed, specs };
}

const ON_CLAIM = { volumeMounts: [{ mountPath: "/data" }] };

it("knows every guide", () => {
  expect(GUIDES.map((page) => basename(page, ".md"))).toEqual([
    "costly-calls",
    "from-hadoop",
    "nightly-table",
    "pipeline",
    "python",
    "spot-nodes",
  ]);
});

describe.concurrent("a reader can follow", () => {
  it("a pipeline", async ({ expect }) => {
    const { folder, specs } = await follow("pipeline", expect);
    expect(folder.sub("out").lines()).toEqual(["3\t/prices", "2\t/tides", "1\t/boats"]);
    expect(specs).toMatchObject([{ ...ON_CLAIM, steps: { length: 3 } }]);
  });

  it("Python", async ({ expect }) => {
    const { printed, specs } = await follow("python", expect);
    expect(printed).toMatch(/Ran 2 tests.*\n\nOK/);
    expect(specs).toMatchObject([{ ...ON_CLAIM, output: { path: "/data/totals", format: "parquet" } }]);
  });

  it("a nightly table", async ({ expect }) => {
    // Its commands for a cluster print no job. test/cluster/schedules.test.ts runs them.
    const reader = new Reader(expect, async () => {});
    cpSync("examples/nightly", reader.folder.at("examples/nightly"), { recursive: true });
    const { printed } = await reader.follow("nightly-table");
    expect(printed.match(/^\{"page"/gm)).toHaveLength(4);

    const quoted = [...readFileSync("docs/guides/nightly-table.md", "utf8").matchAll(/^\| `(.+?)` \|/gm)];
    expect(quoted).toHaveLength(6);
    for (const [, line] of quoted)
      expect(reader.folder.text("examples/nightly/schedule.yaml")).toContain(line);
  });

  it("costly calls", async ({ expect }) => {
    const { folder } = await follow("costly-calls", expect);
    const texts = Array.from({ length: 400 }, (_, i) => `review ${i + 1}`);
    expect(folder.sub("out").lines()).toEqual(
      texts.map((text) => JSON.stringify({ text, score: text.length })),
    );
  });

  it("spot nodes", async ({ expect }) => {
    const { printed, specs } = await follow("spot-nodes", expect);
    expect(printed).toMatch(/Reused [1-9]\d* of 20 map tasks/);
    const onSpot = { podTemplate: { spec: { nodeSelector: { "karpenter.sh/capacity-type": "spot" } } } };
    expect(specs).toMatchObject([{ ...ON_CLAIM, checkpoint: {}, map: onSpot, reduce: onSpot }]);
  });

  it("moving from Hadoop", async ({ expect }) => {
    const { folder, specs } = await follow("from-hadoop", expect);
    expect(folder.sub("again").lines()).toEqual(["be\t2", "not\t1", "or\t1", "to\t2"]);
    expect(specs).toMatchObject([ON_CLAIM, { ...ON_CLAIM, image: "python:3.12" }]);
  });

  it("the README's first screen, whose job is the one that `npm start` runs", async ({ expect }) => {
    const folder = Folder.temporary();
    cpSync("examples/wordcount", folder.at("examples/wordcount"), { recursive: true });
    const example = folder.sub("examples/wordcount");
    const [module, manifest, result] = ["ts", "yaml", "text"].map(
      (language) => blocksOf("README.md", language)[0],
    );
    expect(example.text("wordcount.ts")).toContain(module);
    expect(parse(manifest)).toEqual(parse(example.text("job.yaml")));

    const { start } = JSON.parse(readFileSync("package.json", "utf8")).scripts;
    const { code, stderr } = await shell(start.replace("node dist/mapreduce.mjs", "mapreduce"), {
      cwd: folder.path,
    });
    expect(code, stderr).toBe(0);
    expect(example.text("out/part-00000").slice(0, result.length)).toBe(result);
  });
});
