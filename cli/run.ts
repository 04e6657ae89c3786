import { basename, dirname, resolve } from "node:path";
import { formatCounters } from "../api/counters.ts";
import type { JobSpec } from "../api/spec.ts";
import { withConfigMapFiles } from "./local/config-map-files.ts";
import type { JobEnd } from "./local/local-cluster.ts";
import { absolutePath, absolutePattern, localize } from "./local/localize.ts";
import { consoleText, runLocally } from "./local/run-locally.ts";
import { readManifest } from "./manifest.ts";
import { asPlainText, ProgressDisplay } from "./progress-display.ts";

export interface RunOptions {
  input?: string[];
  output?: string;
  workers?: number;
  verbose?: boolean;
}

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
  const startedAtMs = performance.now();
  const { end, signalCode } = await runLocally({
    name,
    spec,
    workers: options.workers,
    onProgress: (progress) => display.update(progress),
    onLog: (line) => {
      const text = options.verbose ? line : consoleText(line);
      if (text !== undefined) display.say(text);
    },
  });
  if (end.progress && !end.failure) display.update(end.progress, true);
  display.end();
  printEnd(name, spec, end, performance.now() - startedAtMs);
  return end.failure ? (signalCode ?? 1) : 0;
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
