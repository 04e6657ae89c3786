/** Jobs that a test can look into, hold still and harm. */

import type { ChildProcess } from "node:child_process";
import { cpSync } from "node:fs";
import { afterAll, vi } from "vitest";
import { bundle } from "../../scripts/bundle.ts";
import { sharedLibraries } from "../../scripts/shared-libraries.ts";
import { type JobOptions, startJob } from "./command.ts";
import { Folder } from "./folder.ts";
import type { StorageFault } from "./probed-entry.ts";

/** For a module. `await gate(ctx, "name")` says that the task is there, and waits until the test opens it. */
export const GATE = `
import { existsSync as isOpen } from "node:fs";
async function gate(ctx, name) {
  console.log("at the gate " + name);
  while (!isOpen(process.env.PROBE + "/gate-" + name)) {
    ctx.progress();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}`;

export interface PodNote {
  slot: string;
  pid: number;
  url: string;
  token: string;
  jobUid: string;
  podUid: string;
  scratch: string;
}

let built: Promise<string> | undefined;

async function buildEntry() {
  const folder = Folder.temporary();
  cpSync("dist", folder.path, { recursive: true, filter: (path) => !path.endsWith("compile-cache") });
  await bundle("mapreduce", "test/harness/probed-entry.ts", folder.path, [sharedLibraries]);
  return folder.at("mapreduce.mjs");
}

/** As `startJob`, with `--verbose`. */
export async function startProbed(
  spec: Record<string, unknown>,
  { faults = [], folder = Folder.temporary(), ...options }: JobOptions & { faults?: StorageFault[] } = {},
) {
  built ??= buildEntry();
  const program = [process.execPath, await built];
  const probe = Folder.temporary();
  const env = { PROBE: probe.path, STORAGE_FAULTS: JSON.stringify(faults), WATCHED_OUTPUT: folder.at("out") };
  const args = ["--verbose", ...(options.args ?? [])];
  const job = startJob(spec, { ...options, folder, program, env, args });
  running.add(job.child);
  const notes = (kind: string) =>
    probe
      .names()
      .filter((name) => name.startsWith(kind))
      .map((name) => JSON.parse(probe.text(name)));
  return {
    ...job,
    /** Every pod that has listened so far, dead or alive, whose slot starts with this. */
    pods: (slot = ""): PodNote[] => notes(`pod-${slot}`),
    /** What a reader could see in the output as each fault struck. */
    sights: (): Record<string, string>[] => notes("fault-"),
    log: () => logOf(job.said.stderr),
    reach: (gate: string) => until(() => job.said.stderr.includes(`at the gate ${gate}"`), job.said),
    open: (gate: string) => void probe.write({ [`gate-${gate}`]: "" }),
  };
}

/** The entries of a `--verbose` run so far. */
export function logOf(stderr: string): Record<string, string>[] {
  const lines = stderr.split("\n").slice(0, -1);
  return lines.filter((line) => line.startsWith('{"level"')).map((line) => JSON.parse(line));
}

export function until(isSo: () => boolean, said: { stderr: string }) {
  const check = () => {
    if (!isSo()) throw new Error(`${isSo} never held. The job said:\n${said.stderr}`);
  };
  return vi.waitFor(check, { timeout: 60_000, interval: 10 });
}

/** A test that fails must not leave its job waiting at a gate. */
const running = new Set<ChildProcess>();
afterAll(() => {
  for (const child of running) child.kill("SIGKILL");
});
