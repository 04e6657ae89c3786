/** What the docs show must work. test/cluster/command.test.ts runs the rest of the first job, and test/faults the guides. */
import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { describe, expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";
import { addClusterCommands } from "../../cli/cluster-commands.ts";
import { readManifest } from "../../cli/job/manifest.ts";
import { blocksOf, GUIDES, PAGES, shell } from "../harness/docs.ts";
import { Folder } from "../harness/folder.ts";

const REQUIRED = { input: [{ path: "/data/in" }], output: { path: "/data/out" } };
const LOCAL = /^(cd |mapreduce (init|run|streaming) |mapreduce (cat|status|logs) (out|\/tmp\/))/;
const NOT_LOCAL = /--cluster|--ui\b/;

function all(language: string) {
  return PAGES.flatMap((page) => blocksOf(page, language).map((text, index) => ({ page, index, text })));
}

function commandsOf(text: string) {
  return text.replaceAll("\\\n", "").trim().split("\n");
}

it.each(all("yaml"))("$page: YAML $index is a valid job, or a part of one", async ({ text }) => {
  if (parseAllDocuments(text).some((document) => document.has("kind"))) {
    const { job } = await readManifest(Folder.temporary({ "job.yaml": text }).at("job.yaml"), {});
    expect(job.kind).toBe("MapReduceJob");
    return;
  }
  const fragment = parse(text);
  expect(() => validate(specSchema, { ...REQUIRED, ...(fragment.spec ?? fragment) })).not.toThrow();
});

function proseOf(page: string) {
  return readFileSync(page, "utf8").replace(/^```.*?^```$/gms, "");
}

/** As GitHub makes them from the headings. */
function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string) {
  const found = proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...found].map(([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

it("every link leads to a file, and to a heading that it has", () => {
  const links = [...PAGES, "examples/README.md"].flatMap(linksOf);
  expect(links.length).toBeGreaterThan(200);
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});

it("the README leads to every page", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
});

it("every file that the architecture names exists", () => {
  const root = new Folder(".");
  const named = [...root.text("docs/architecture.md").matchAll(/`([\w/-]+\.ts)`/g)].map(([, path]) => path);
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((path) => !root.has(path) && !root.has(`appmaster/core/rules/${path}`))).toEqual([]);
});

describe.concurrent("commands for this machine", () => {
  const blocks = all("sh").filter(
    ({ page, text }) =>
      !GUIDES.includes(page) && commandsOf(text).every((line) => LOCAL.test(line) && !NOT_LOCAL.test(line)),
  );

  it("are found", ({ expect }) => {
    expect(blocks.map(({ page }) => page)).toEqual(
      expect.arrayContaining([
        "README.md",
        "docs/first-job.md",
        "docs/command.md",
        "docs/hadoop.md",
        "docs/jobs.md",
        "docs/steps.md",
      ]),
    );
  });

  it.for(blocks)("$page: block $index runs", async ({ text }, { expect }) => {
    // A reader's own scripts, in a language that this suite can count on.
    const script = "#!/bin/sh\nexec cat\n";
    const folder = Folder.temporary({
      "README.md": "a b a\n",
      "books/one": "a\n",
      "map.py": script,
      "sum.py": script,
    });
    cpSync("examples", folder.at("examples"), { recursive: true });
    const { code, stdout, stderr } = await shell(text.replaceAll("/tmp/", "./"), { cwd: folder.path });
    expect(code, stderr).toBe(0);
    expect(stdout + stderr).toMatch(/succeeded in|completed successfully/);
  });
});

it("commands for a cluster have only options that exist", () => {
  const program = new Command();
  addClusterCommands(program);
  const lines = all("sh").flatMap(({ text }) => commandsOf(text));
  const unknown = lines.flatMap((line) => {
    const [name, ...words] = /^(?:kubectl )?mapreduce ([^#|]*)/.exec(line)?.[1].trim().split(/\s+/) ?? [];
    const command = program.commands.find((each) => each.name() === name);
    return command ? [command.parseOptions(words).unknown] : [];
  });
  expect(unknown.length).toBeGreaterThan(10);
  expect(unknown.flat()).toEqual([]);
});
