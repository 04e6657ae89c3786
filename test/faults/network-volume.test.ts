import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const shim = Folder.temporary().at("network-volume.so");
execFileSync("cc", ["-shared", "-fPIC", "-o", shim, "test/faults/network-volume.c", "-ldl"]);

async function copyOn(quirkOf: (output: string) => object) {
  const folder = Folder.temporary({ in: "a\n" });
  const spec = { input: [{ path: folder.at("in") }], output: { path: folder.at("out") } };
  const manifest = {
    apiVersion: "mapreduce.dev/v1alpha1",
    kind: "MapReduceJob",
    metadata: { name: "copy" },
    spec,
  };
  folder.write({ "job.yaml": JSON.stringify(manifest) });
  const env = { LD_PRELOAD: shim, ...quirkOf(folder.at("out")) };
  return { ...(await mapreduce(["run", folder.at("job.yaml")], { env })), out: folder.sub("out") };
}

it("refuses a volume without hard links before any task, and names the way out", async () => {
  const { code, stdout, stderr } = await copyOn(() => ({ NO_LINKS: "1" }));
  expect([code, stderr]).toEqual([1, expect.stringMatching(/has no hard links \(ENOTSUP\).*az:\/\//s)]);
  expect(stdout).not.toMatch(/Launched map tasks=[1-9]/);
});

it("finds a staging that the client has cached as missing", async () => {
  const { code, stderr, out } = await copyOn((STALE_FOLDER) => ({ STALE_FOLDER }));
  expect(code, stderr).toBe(0);
  expect(out.lines()).toEqual(["a"]);
});
