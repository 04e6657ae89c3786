import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { VolumeStorage } from "../storage/volume/volume.ts";
import { Folder } from "../test/harness/folder.ts";
import { Output } from "./output/layout.ts";
import { createPlan, readPlan } from "./stored-plan.ts";

function planOf(planId, count, isLocated = false) {
  const numbers = Array.from({ length: count }, (_, number) => number);
  const config = { planId, plannedAtMs: 0, modules: [], inputs: [{ path: "/in" }], output: { path: "/out" } };
  return {
    version: 2,
    config: { ...config, shuffleCompression: "none" },
    ownModules: [null],
    files: numbers.map((number) => ({ input: 0, path: `/in/${number}`, version: planId, sizeBytes: number })),
    ...(isLocated && { blocks: numbers.map((end) => [{ start: 0, end, hosts: [`host-${end % 3}`] }]) }),
    baseCommit: 0,
    madeOutput: true,
    warnings: [],
  };
}

function staging() {
  const folder = Folder.temporary({ "_temporary/uid/other": "" });
  return { output: new Output(new VolumeStorage(), folder.path), files: folder.sub("_temporary/uid") };
}

/** As text, which is far quicker than `toEqual` for so many objects. */
const contentOf = ({ version, config, files, blocks }) =>
  JSON.stringify([version, config.planId, files, blocks]);

it.each([
  [0, false, 2, 0],
  [10_000, false, 2, 0],
  [10_001, true, 3, 1],
])(
  "reads back a plan of %i files, located: %s, from version %i with %i pages",
  async (count, isLocated, version, pages) => {
    const { output, files } = staging();
    const plan = planOf("first", count, isLocated);
    expect(await createPlan(output, "uid", plan)).toBe(true);
    expect(JSON.parse(files.text("plan.json")).version).toBe(version);
    expect(files.names().filter((name) => name.startsWith("inputs-"))).toHaveLength(pages);
    expect(contentOf(await readPlan(output, "uid")) === contentOf(plan)).toBe(true);
  },
);

it("keeps the pages of the first plan from a second, and never reads a plan in part", async () => {
  const { output, files } = staging();
  const first = planOf("first", 20_001);
  await createPlan(output, "uid", first);
  expect(await createPlan(output, "uid", planOf("second", 10_001))).toBe(false);
  expect(contentOf(await readPlan(output, "uid")) === contentOf(first)).toBe(true);
  rmSync(files.at("inputs-first-1.json"));
  await expect(readPlan(output, "uid")).rejects.toThrow("_temporary");
});
