/**
 * Follows each guide as a reader would, block by block:
 * - A block after "Save this as `NAME`:" is a file.
 * - A block of `sh` runs, unless a word after the language asks for more, as in "sh cluster".
 * - Any other block of `text` is what the commands before it printed.
 */
import { cpSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, type ExpectStatic, expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";
import { blocksOf, fencesIn, GUIDES, shell, startShell } from "../harness/docs.ts";
import { Folder } from "../harness/folder.ts";

const SERVER_PORT = "8123";

class Reader {
  folder = Folder.temporary();
  /** By the last block that ran to its end. */
  printed = "";
  /** What the commands for a cluster would create there. */
  specs: unknown[] = [];
  readonly #tmp = Folder.temporary();
  readonly #expect: ExpectStatic;
  #port = "0";
  #server: ReturnType<typeof startShell> | undefined;

  constructor(expect: ExpectStatic) {
    this.#expect = expect;
  }

  async follow(guide: string) {
    const markdown = readFileSync(`docs/guides/${guide}.md`, "utf8").replaceAll(
      "/tmp/",
      `${this.#tmp.path}/`,
    );
    try {
      for (const fence of fencesIn(markdown)) await this.#take(fence);
    } finally {
      this.#server?.child.kill();
      await this.#server?.done;
    }
    return this;
  }

  async #take({ lead, language, mark, text }: ReturnType<typeof fencesIn>[number]) {
    const file = /Save\sthis\sas\s`(.+)`:\s*$/.exec(lead)?.[1];
    if (file) this.folder.write({ [file]: text.replaceAll(SERVER_PORT, this.#port) });
    else if (language === "text") this.#expect(this.printed).toContain(text.trimEnd());
    else if (mark === "server") await this.#serve(text);
    else if (mark === "interrupted") await this.#interrupt(text);
    else if (mark === "cluster") await this.#print(text);
    else if (language === "sh") await this.#run(text);
    else this.#expect(language, "only a part of a manifest may be just shown").toBe("yaml");
  }

  async #run(script: string) {
    const { code, stdout, stderr } = await shell(`${script}pwd > ${this.#tmp.at("pwd")}`, {
      cwd: this.folder.path,
    });
    this.#expect(code, script + stderr).toBe(0);
    this.printed = stdout + stderr;
    this.folder = new Folder(this.#tmp.text("pwd").trim());
  }

  /** The server takes any free port, and files that are saved later name that one. */
  async #serve(command: string) {
    const server = startShell(`exec ${command}`, { cwd: this.folder.path });
    this.#server = server;
    await this.#expect.poll(() => server.said.stdout).toMatch(/port \d+\n/);
    this.#port = server.said.stdout.replace(/\D/g, "");
  }

  /** Ctrl-C comes once a map's result is in the checkpoint. */
  async #interrupt(command: string) {
    const run = startShell(`exec env ${command}`, { cwd: this.folder.path });
    try {
      const results = this.folder.sub("out/_checkpoint/_results");
      await this.#expect.poll(() => results.names().join("\n")).toMatch(/^map-.*\.json$/m);
    } finally {
      run.child.kill("SIGINT");
    }
    this.#expect((await run.done).code).toBe(130);
  }

  /** With no cluster here, the block's first command prints its job. Only an input on the cluster can be printed. */
  async #print(script: string) {
    const [first = ""] = script.replaceAll("\\\n", "").split("\n");
    // test/cluster/schedules.test.ts runs these as they are.
    if (/\bvisits\b|nightly/.test(first)) return;
    const flags = first.startsWith("mapreduce submit") ? "--input /data/in --print" : "--print";
    const { code, stdout, stderr } = await shell(`${first} ${flags}`, { cwd: this.folder.path });
    this.#expect(code, stderr).toBe(0);
    const job = parseAllDocuments(stdout).find((document) => document.get("kind") === "MapReduceJob");
    this.specs.push(validate(specSchema, job?.toJS().spec));
  }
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
    const { folder, specs } = await new Reader(expect).follow("pipeline");
    expect(folder.sub("out").lines()).toEqual(["3\t/prices", "2\t/tides", "1\t/boats"]);
    expect(specs).toMatchObject([{ ...ON_CLAIM, steps: { length: 3 } }]);
  });

  it("Python", async ({ expect }) => {
    const { printed, specs } = await new Reader(expect).follow("python");
    expect(printed).toMatch(/Ran 2 tests.*\n\nOK/);
    expect(specs).toMatchObject([{ ...ON_CLAIM, output: { path: "/data/totals", format: "parquet" } }]);
  });

  it("a nightly table", async ({ expect }) => {
    const reader = new Reader(expect);
    cpSync("examples/nightly", reader.folder.at("examples/nightly"), { recursive: true });
    const { printed } = await reader.follow("nightly-table");
    expect(printed.match(/^\{"page"/gm)).toHaveLength(4);

    const quoted = [...readFileSync("docs/guides/nightly-table.md", "utf8").matchAll(/^\| `(.+?)` \|/gm)];
    expect(quoted).toHaveLength(6);
    for (const [, line] of quoted)
      expect(reader.folder.text("examples/nightly/schedule.yaml")).toContain(line);
  });

  it("costly calls", async ({ expect }) => {
    const { folder } = await new Reader(expect).follow("costly-calls");
    const texts = Array.from({ length: 400 }, (_, i) => `review ${i + 1}`);
    expect(folder.sub("out").lines()).toEqual(
      texts.map((text) => JSON.stringify({ text, score: text.length })),
    );
  });

  it("spot nodes", async ({ expect }) => {
    const { printed, specs } = await new Reader(expect).follow("spot-nodes");
    expect(printed).toMatch(/Reused [1-9]\d* of 20 map tasks/);
    const onSpot = { podTemplate: { spec: { nodeSelector: { "karpenter.sh/capacity-type": "spot" } } } };
    expect(specs).toMatchObject([{ ...ON_CLAIM, checkpoint: {}, map: onSpot, reduce: onSpot }]);
  });

  it("moving from Hadoop", async ({ expect }) => {
    const { folder, specs } = await new Reader(expect).follow("from-hadoop");
    expect(folder.sub("again").lines()).toEqual(["be\t2", "not\t1", "or\t1", "to\t2"]);
    expect(specs).toMatchObject([{ ...ON_CLAIM, image: "python:3.12" }]);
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
