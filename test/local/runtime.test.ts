import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { nodeCommand, RUNTIME_FILES } from "../../platform/portable-node.ts";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

it.runIf(process.platform === "linux")(
  "the copied runtime loads nothing from the system around it",
  async () => {
    const folder = Folder.temporary().sub("it's here");
    expect(await mapreduce(["install-runtime", folder.path])).toMatchObject({ code: 0, stderr: "" });

    const loaded = 'process.report.getReport().sharedObjects.filter((path) => path[0] === "/").join("\\n")';
    const launcher = folder.at(RUNTIME_FILES.launcher);
    const paths = execFileSync(launcher, ["-p", loaded], { encoding: "utf8" }).trim().split("\n");
    expect(paths.length).toBeGreaterThan(1);
    expect(paths.filter((path) => !path.startsWith(folder.path))).toEqual([]);

    const program = [...nodeCommand(folder.path), folder.at(RUNTIME_FILES.app, "mapreduce.mjs")];
    expect((await mapreduce(["--version"], { program })).stdout).toMatch(/^\d+\.\d+\.\d+/);
  },
);
