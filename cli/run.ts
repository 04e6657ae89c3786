import { availableParallelism, constants } from "node:os";
import { basename, dirname, resolve } from "node:path";
import * as z from "zod";
import { formatCounters } from "../api/counters.ts";
import type { JobSpec } from "../api/spec.ts";
import { withConfigMapFiles } from "./local/config-map-files.ts";
import { type JobEnd, LocalCluster } from "./local/local-cluster.ts";
import { absolutePath, absolutePattern, localize } from "./local/localize.ts";
import { readManifest } from "./manifest.ts";
import { asPlainText, ProgressDisplay } from "./progress-display.ts";

export interface RunOptions {
  input?: string[];
  output?: string;
  workers?: number;
  verbose?: boolean;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const consoleLineSchema = z.object({ stream: z.string(), attempt: z.string().optional(), msg: z.string() });

/** `mapreduce run`. Returns the exit code. */
export async function run(path: string, options: RunOptions): Promise<number> {
  const input = options.input?.map((pattern) => absolutePattern(process.cwd(), pattern));
  const output = options.output && absolutePath(process.cwd(), options.output);
  const { job, configMaps } = await readManifest(path, { input, output });
  const spec = localize(job.spec, dirname(resolve(path)), configMaps);
  const name = job.metadata?.name ?? basename(path);
  return withConfigMapFiles(spec, configMaps, (whole) => runHere(name, whole, options));
}

async function runHere(name: string, spec: JobSpec, options: RunOptions): Promise<number> {
  const display = new ProgressDisplay(process.stderr);
  const cluster = new LocalCluster({
    name,
    spec,
    workers: options.workers ?? availableParallelism(),
    entry: process.argv[1] ?? "",
    onProgress: (progress) => display.update(progress),
    onLog: (line) => {
      const text = options.verbose ? line : consoleText(line);
      if (text !== undefined) display.say(text);
    },
  });
  let exitCode = 1;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      exitCode = 128 + constants.signals[signal];
      cluster.cancel({
        reason: "Cancelled",
        message: `It was stopped by ${signal}, and its output is untouched.`,
      });
    });
  }
  const startedAtMs = performance.now();
  const end = await cluster.run();
  if (end.progress && !end.failure) display.update(end.progress, true);
  display.end();
  printEnd(name, spec, end, performance.now() - startedAtMs);
  return end.failure ? exitCode : 0;
}

/** What the module printed, and whatever is not a log line at all, such as a crash. */
function consoleText(line: string): string | undefined {
  if (!line.startsWith('{"level"')) return line;
  const entry = line.endsWith("}") ? consoleLineSchema.safeParse(JSON.parse(line)).data : undefined;
  return entry && `[${entry.attempt ?? "worker"}] ${entry.msg}`;
}

function printEnd(name: string, spec: JobSpec, { progress, failure }: JobEnd, elapsedMs: number): void {
  for (const warning of progress?.warnings ?? []) console.error(asPlainText(`Warning: ${warning}`));
  if (failure) {
    console.error(asPlainText(`Job ${name} failed. ${failure.message}`));
    return;
  }
  if (progress?.lastFailure) console.error(asPlainText(`Warning: ${progress.lastFailure}`));
  const counters = formatCounters(progress?.counters ?? []);
  const summary = [
    `Job ${name} succeeded in ${(elapsedMs / 1000).toFixed(1)} s.`,
    `Output: ${spec.output.path}`,
  ];
  console.log(asPlainText(["Counters:", ...counters, ...summary].join("\n")));
}
