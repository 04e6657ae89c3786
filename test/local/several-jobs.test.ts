/** A file of several jobs, a schedule tried on one machine, and what `submit --print` renders. */
import { cpSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { manifestOf, mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const copy = (name, from, more = {}) =>
  manifestOf({ input: [{ path: from }], output: { path: name }, ...more }, name);
async function runAll(...jobs) {
  const folder = Folder.temporary({ in: "b\na\n", "jobs.yaml": jobs.join("---\n") });
  return { folder, ...(await mapreduce(["run", folder.at("jobs.yaml"), "--workers", "1"])) };
}

describe.concurrent("mapreduce run", () => {
  it("runs jobs after those that they name, and leaves out those whose dependency has failed", async () => {
    const { folder, code, stderr } = await runAll(
      copy("second", "first", { after: ["first"] }),
      copy("stranded", "in", { after: ["broken"] }),
      copy("broken", "absent"),
      copy("first", "in"),
    );
    expect([code, folder.sub("second").lines(), folder.has("stranded")]).toEqual([1, ["a", "b"], false]);
    expect(stderr).toContain("Job stranded failed. The job broken, which must succeed first, has failed.");
  });

  it.each([
    ["wait for each other", { after: ["b"] }],
    ["which is not there", { after: ["c"] }],
  ])("runs none if they %s", async (message, more) => {
    const { folder, stderr } = await runAll(
      copy("free", "in"),
      copy("a", "in", more),
      copy("b", "in", { after: ["a"] }),
    );
    expect([stderr, folder.has("free")]).toEqual([expect.stringContaining(message), false]);
  });
});

describe.concurrent("submit --print", () => {
  const print = (folder, ...args) =>
    mapreduce(["submit", "--print", ...args], { cwd: folder.path, env: { KUBECONFIG: "/absent" } });
  const files = {
    "job.ts": 'export { map } from "./lib.ts";',
    "lib.ts": "export const map = () => {};",
    in: "",
  };
  const paths = ["--input", "/data/in", "--output", "/data/out"];

  it("renders the bundled module under a name that follows its content", async () => {
    const folder = Folder.temporary(files);
    const { stdout } = await print(folder, "job.ts", ...paths, "-n", "team");
    const [configMap, job] = parseAllDocuments(stdout).map((document) => document.toJS());
    const { name, key } = job.spec.module.configMap;
    expect([configMap.metadata, job.metadata.name]).toEqual([{ name, namespace: "team" }, "job"]);
    expect(atob(configMap.binaryData[key])).toContain("var map = ");
    expect((await print(folder, "job.ts", ...paths, "-n", "team")).stdout).toBe(stdout);
    folder.write({ "lib.ts": "export const map = () => 1;" });
    expect((await print(folder, "job.ts", ...paths)).stdout).not.toContain(name);
  });

  it("refuses an input of this machine", async () => {
    const { code, stderr } = await print(
      Folder.temporary(files),
      "job.ts",
      "--input",
      "in",
      "--output",
      "/data/out",
    );
    expect([code, stderr]).toEqual([1, expect.stringContaining("cannot travel in a ConfigMap")]);
  });

  it("keeps a schedule's variables", async () => {
    const folder = Folder.temporary();
    cpSync("examples/nightly", folder.path, { recursive: true });
    const [, cronJob] = parseAllDocuments((await print(folder, "schedule.yaml")).stdout).map((each) =>
      each.toJS(),
    );
    expect(cronJob.spec.jobTemplate.spec).toMatchObject({
      params: { day: "$(day)" },
      module: { configMap: { key: "visits.ts" } },
    });
  });
});
