/** Runs the built command as a user would, each time with a temporary folder of its own. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { stringify } from "yaml";
import { type Files, Folder } from "./folder.ts";

export const ENTRY = resolve("dist/mapreduce.mjs");

export interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** What stands before the arguments, in place of this Node and the built command. */
  program?: string[];
}

export function start(args: string[], { cwd, env, program = [process.execPath, ENTRY] }: Options = {}) {
  const scratch = Folder.temporary();
  const [file = "", ...first] = program;
  const child = spawn(file, [...first, ...args], {
    cwd,
    env: { ...process.env, TMPDIR: scratch.path, ...env },
  });
  const said = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      said[stream] += text;
    });
  }
  const processes = () => processesUsing(scratch.path);
  const done = once(child, "close").then(([code]) => ({ code, ...said, scratch, processes }));
  return { child, said, scratch, processes, done };
}

export function mapreduce(args: string[], options?: Options) {
  return start(args, options).done;
}

/** Every process of a run inherits its temporary folder, which tells them from any others. */
function processesUsing(folder: string) {
  const listing = execFileSync("ps", ["axeww", "-o", "pid=,command="], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return listing
    .split("\n")
    .filter((line) => line.includes(`TMPDIR=${folder}`))
    .map((line) => ({
      pid: Number.parseInt(line, 10),
      kind: / (appmaster|worker) /.exec(line)?.[1] ?? (line.includes("child.mjs") ? "child" : "other"),
    }));
}

export function manifestOf(spec: object, name = "test") {
  return stringify({ apiVersion: "mapreduce.dev/v1alpha1", kind: "MapReduceJob", metadata: { name }, spec });
}

export interface JobOptions extends Options {
  files?: Files;
  folder?: Folder;
  args?: string[];
}

/** A job that reads `in` and writes `out`, unless its spec says otherwise. `module` may be its source. */
export function startJob(spec: Record<string, unknown>, options: JobOptions = {}) {
  const module = typeof spec.module === "string" ? { inline: spec.module } : spec.module;
  const manifest = manifestOf({ input: [{ path: "in" }], output: { path: "out" }, ...spec, module });
  const folder = (options.folder ?? Folder.temporary()).write({ ...options.files, "job.yaml": manifest });
  const run = start(["run", folder.at("job.yaml"), "--workers", "2", ...(options.args ?? [])], options);
  const place = { folder, out: folder.sub("out") };
  const done = run.done.then((end) => ({ ...end, ...place, counters: countersIn(end.stdout) }));
  return { ...run, ...place, done };
}

export function runJob(spec: Record<string, unknown>, options?: JobOptions) {
  return startJob(spec, options).done;
}

/** As `runJob`, but a job that fails is an error, with its own message. */
export async function succeed(spec: Record<string, unknown>, options?: JobOptions) {
  const job = await runJob(spec, options);
  if (job.code !== 0) throw new Error(`the job exited with ${job.code}:\n${job.stderr}`);
  return job;
}

export function countersIn(text: string): Record<string, number> {
  const rows = [...text.matchAll(/^\s+(.+)=(-?[\d.]+)$/gm)];
  return Object.fromEntries(rows.map(([, name, value]) => [name, Number(value)]));
}
