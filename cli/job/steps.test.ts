import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { Folder } from "../../test/harness/folder.ts";
import { submissionOf } from "../cluster/submission.ts";
import { withBundledModule } from "../local/bundled-module.ts";
import { localize } from "./localize.ts";
import { specUntil } from "./until.ts";

const folder = Folder.temporary({
  "word.ts": 'export const word = "shared";',
  "a/job.ts": 'import { word } from "../word.ts";\nexport const map = (_, ctx) => ctx.emit(word, "from a");',
  "b/job.ts": 'import { word } from "../word.ts";\nexport const map = (_, ctx) => ctx.emit(word, "from b");',
});
const spec = {
  input: [{ path: "/data/in" }],
  output: { path: "/data/out" },
  module: { path: "a/job.ts" },
  steps: [
    { name: "one" },
    { name: "two", module: { path: "b/job.ts" } },
    { name: "three", module: { path: "a/job.ts" } },
  ],
};
const modulesOf = ({ module, steps }) => [module, steps[1].module, steps[2].module];
const BUNDLES = ["a", "b", "a"].map((name) => expect.stringMatching(`"shared"[^]*"from ${name}"`));

it("bundles each module for this machine, though two have one file name", async () => {
  const read = async (whole) => modulesOf(whole).map(({ path }) => readFileSync(path, "utf8"));
  expect(await withBundledModule(localize(spec, folder.path, []), read)).toEqual(BUNDLES);
});

it("sends each module to the cluster once, though two have one file name", async () => {
  const sent = await submissionOf("job", spec, { code: folder.path, input: () => folder.path });
  const { binaryData } = sent.configMap;
  expect(modulesOf(sent.spec).map(({ configMap }) => atob(binaryData[configMap.key]))).toEqual(BUNDLES);
  expect(Object.keys(binaryData)).toEqual(["job.mjs", "0-job.mjs"]);
});

it("takes a step's module from a ConfigMap of the manifest, or names the field", () => {
  const job = { ...spec, steps: [{ name: "one", module: { configMap: { name: "code" } } }] };
  const configMap = { metadata: { name: "code" }, data: { "one.js": "export {};" } };
  expect(localize(job, folder.path, [configMap]).steps[0].module).toEqual({ inline: "export {};" });
  expect(() => localize(job, folder.path, [])).toThrow(
    "spec.steps[0].module.configMap: the manifest has no such",
  );
});

it("keeps nothing of the manifest's output for --until but the way to reach it", () => {
  const s3 = { region: "eu-north-1" };
  const output = { path: "out", s3, format: "csv", csv: {}, compression: "gzip", overwrite: true };
  expect(specUntil({ ...spec, output }, "two", "/peek").output).toEqual({
    path: "/peek",
    s3,
    format: "jsonl",
  });
});

it.each([
  [spec, "two", undefined, "--until two needs --output"],
  [spec, "tow", "/peek", "--until tow names no step of the job. Name one of one, two, three."],
  [{ ...spec, steps: undefined }, "main", "/peek", "needs a job that has steps"],
])("refuses --until: %#", (job, step, output, message) => {
  expect(() => specUntil(job, step, output)).toThrow(message);
});
