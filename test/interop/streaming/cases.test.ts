import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { ENTRY } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { PYTHON } from "../tools.ts";

const HERE = "test/interop/streaming";

it.concurrent.each(new Folder(`${HERE}/cases`).names())("gives Hadoop's answer to %s", async (name) => {
  const args = [resolve(HERE, "check"), name, "--", process.execPath, ENTRY, "streaming"];
  const { stdout } = await promisify(execFile)(PYTHON, args).catch((failure) => failure);
  expect(stdout).toBe("1 passed, 0 failed\n");
});
