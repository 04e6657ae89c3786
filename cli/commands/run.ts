import { dirname, parse, resolve } from "node:path";
import type { JobSpec } from "../../api/spec.ts";
import { absolutePath, absolutePattern, localize } from "../job/localize.ts";
import { readManifest } from "../job/manifest.ts";
import { specUntil } from "../job/until.ts";
import { withBundledModule } from "../local/bundled-module.ts";
import { withConfigMapFiles } from "../local/config-map-files.ts";
import { consoleText, runLocally } from "../local/run-locally.ts";
import { printTrouble, summaryOf } from "../terminal/job-end.ts";
import { ProgressDisplay } from "../terminal/progress-display.ts";

export interface RunOptions {
  input?: string[];
  output?: string;
  until?: string;
  workers?: number;
  storageWait?: number;
  verbose?: boolean;
  ui?: boolean;
}

/** `mapreduce run`. Returns the exit code. */
export async function run(path: string, options: RunOptions): Promise<number> {
  const output = options.output && absolutePath(process.cwd(), options.output);
  const { job, configMaps, flagged, warnings } = await readManifest(path, { input: options.input, output });
  const input = job.spec.input.map((entry, place) =>
    flagged.has(place) ? { ...entry, path: absolutePattern(process.cwd(), entry.path) } : entry,
  );
  const given = { ...job.spec, input };
  const wanted = options.until === undefined ? given : specUntil(given, options.until, output || undefined);
  const spec = localize(wanted, dirname(resolve(path)), configMaps);
  const name = job.metadata?.name ?? parse(path).name;
  return withConfigMapFiles(spec, configMaps, (withFiles) =>
    withBundledModule(withFiles, (whole) => runHere(name, whole, options, warnings)),
  );
}

async function runHere(
  name: string,
  spec: JobSpec,
  options: RunOptions,
  warnings: readonly string[],
): Promise<number> {
  const page = options.ui ? await (await import("./ui.ts")).openRunPage(name, spec) : undefined;
  const display = new ProgressDisplay(process.stderr);
  const startedAtMs = performance.now();
  const { end, signalCode } = await runLocally({
    name,
    spec,
    until: options.until,
    workers: options.workers,
    storageWaitSeconds: options.storageWait,
    onProgress: (progress) => display.update(progress),
    onHistory: page?.onHistory,
    onLog: (line) => {
      const text = options.verbose ? line : consoleText(line);
      if (text !== undefined) display.say(text);
    },
  });
  if (end.progress && !end.failure) display.update(end.progress, true);
  display.end();
  if (!end.failure) console.log(summaryOf(name, spec.output.path, end, performance.now() - startedAtMs));
  printTrouble(name, end, warnings);
  await page?.linger(end);
  return end.failure ? (signalCode ?? 1) : 0;
}
