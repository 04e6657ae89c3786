import { randomUUID } from "node:crypto";
import { dirname, join, parse, resolve } from "node:path";
import { failureOf, JobError } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";
import { modulesOf } from "../../api/steps.ts";
import { absolutePath, absolutePattern, localize } from "../job/localize.ts";
import { type ManifestFile, type Overrides, readManifests, STANDARD_STREAM } from "../job/manifest.ts";
import { specUntil } from "../job/until.ts";
import { withBundledModule } from "../local/bundled-module.ts";
import { withConfigMapFiles } from "../local/config-map-files.ts";
import { reportEarlyFailure } from "../local/early-failure.ts";
import { StageTimer } from "../local/few-tasks.ts";
import { hintsFor } from "../local/hints.ts";
import { inspectedSpec, requireFreePort } from "../local/inspect.ts";
import { inOrder } from "../local/job-order.ts";
import { profiledSpec, readProfiles } from "../local/profile.ts";
import { consoleText, runLocally, workerCount } from "../local/run-locally.ts";
import { withTemporaryFolder } from "../local/temporary-folder.ts";
import { mentions, printTrouble, resultOf, summaryOf } from "../terminal/job-end.ts";
import { mergeProfile, profileTable } from "../terminal/profile-table.ts";
import { asPlainText, ProgressDisplay } from "../terminal/progress-display.ts";

export interface RunOptions extends Overrides {
  until?: string;
  sample?: number;
  /** The debugger's port. */
  inspect?: number;
  profile?: boolean;
  o?: "json";
  workers?: number;
  storageWait?: number;
  verbose?: boolean;
  ui?: boolean;
}

interface Run {
  name: string;
  spec: JobSpec;
  options: RunOptions;
  warnings: readonly string[];
  profileFolder?: string;
}

/** `mapreduce run`. Returns the exit code. */
export async function run(path: string, options: RunOptions): Promise<number> {
  if (options.o && printsRows(options)) {
    const message = "-o json and the rows of --sample or --output - would share standard output. Drop one.";
    throw new JobError("InvalidSpec", message);
  }
  const output = printsRows(options) ? STANDARD_STREAM : options.output;
  const flags = { ...options, output };
  const manifests = await readManifests(path, flags);
  if (manifests.length > 1 && (options.ui || options.inspect))
    throw new JobError(
      "InvalidSpec",
      "--ui and --inspect follow one job, and the file has several. Split it.",
    );
  const stem = path === STANDARD_STREAM ? "job" : parse(path).name;
  const jobs = manifests.map((manifest) => {
    const { metadata, spec } = manifest.job;
    return { manifest, name: metadata?.name ?? stem, after: spec.after ?? [] };
  });
  const failed = new Set<string>();
  for (const { manifest, name, after } of inOrder(jobs)) {
    const cause = after.find((each) => failed.has(each));
    const exitCode =
      cause === undefined
        ? await runOne(manifest, name, dirname(resolve(path)), flags)
        : leaveOut(manifest, name, cause, options);
    // Any other code is a signal's, which ends the whole run.
    if (exitCode > 1) return exitCode;
    if (exitCode === 1) failed.add(name);
  }
  return failed.size > 0 ? 1 : 0;
}

async function runOne(
  manifest: ManifestFile,
  name: string,
  folder: string,
  options: RunOptions,
): Promise<number> {
  const { configMaps, warnings } = manifest;
  const spec = localize(await wantedSpec(manifest, options), folder, configMaps);
  const startedAtMs = Date.now();
  try {
    return await withConfigMapFiles(spec, configMaps, (withFiles) =>
      withBundledModule(withFiles, (whole) => runWithOutput({ name, spec: whole, options, warnings })),
    );
  } catch (error) {
    if (!printsRows(options))
      await reportEarlyFailure({ name, spec, uid: randomUUID(), startedAtMs }, failureOf(error));
    throw error;
  }
}

function leaveOut({ job }: ManifestFile, name: string, cause: string, options: RunOptions): number {
  const failure = {
    reason: "DependencyFailed",
    message: `The job ${cause}, which must succeed first, has failed.`,
  };
  const end = { progress: undefined, failure };
  if (options.o) console.log(JSON.stringify(resultOf(name, job.spec.output.path, end, 0, []), null, 2));
  printTrouble(name, end, []);
  return 1;
}

function printsRows({ sample, output }: RunOptions): boolean {
  return sample !== undefined || output === STANDARD_STREAM;
}

async function wantedSpec({ job, flagged }: ManifestFile, options: RunOptions): Promise<JobSpec> {
  const { until, inspect, profile, overwrite } = options;
  const input = job.spec.input.map((entry, place) =>
    flagged.has(place) ? { ...entry, path: absolutePattern(process.cwd(), entry.path) } : entry,
  );
  const path = options.output ? absolutePath(process.cwd(), job.spec.output.path) : undefined;
  let spec = { ...job.spec, input, output: { ...job.spec.output, ...(path && { path }) } };
  if (until !== undefined) spec = specUntil(spec, until, path);
  // `--until` drops the manifest's leave to overwrite, but the flag is about this very path.
  if (overwrite) spec.output.overwrite = true;
  if ((inspect || profile) && modulesOf(spec).length === 0)
    throw new JobError("InvalidSpec", "--inspect and --profile look into a module, and the job has none.");
  if (inspect === undefined) return spec;
  await requireFreePort(inspect);
  return inspectedSpec(spec, inspect);
}

async function runWithOutput(run: Run): Promise<number> {
  if (!printsRows(run.options)) return runWithProfile(run);
  const { printableOutput, printOutput } = await import("../local/printed-output.ts");
  return withTemporaryFolder("output", async (folder) => {
    const output = printableOutput(run.spec.output, join(folder, "rows"));
    // A look at the result must neither add to the job's checkpoint nor remove from it.
    const exitCode = await runWithProfile({ ...run, spec: { ...run.spec, output, checkpoint: undefined } });
    return exitCode === 0 ? printOutput(output) : exitCode;
  });
}

function runWithProfile(run: Run): Promise<number> {
  if (!run.options.profile) return runHere(run);
  return withTemporaryFolder("profile", (profileFolder) =>
    runHere({ ...run, spec: profiledSpec(run.spec, profileFolder), profileFolder }),
  );
}

async function runHere({ name, spec, options, warnings, profileFolder }: Run): Promise<number> {
  const page = options.ui ? await (await import("./ui.ts")).openRunPage(name, spec) : undefined;
  const display = new ProgressDisplay(process.stderr);
  const workers = options.inspect === undefined ? workerCount(options.workers) : 1;
  const timer = new StageTimer();
  const startedAtMs = performance.now();
  const { end, signalCode } = await runLocally({
    name,
    spec,
    until: options.until,
    sampleRecords: options.sample,
    workers,
    storageWaitSeconds: options.storageWait,
    onProgress: (progress) => {
      timer.note(progress, performance.now());
      display.update(progress);
    },
    onHistory: page?.onHistory,
    onLog: (line) => {
      const text = options.verbose ? line : consoleText(line);
      if (text !== undefined) display.say(text);
    },
  });
  const elapsedMs = performance.now() - startedAtMs;
  timer.note(undefined, performance.now());
  if (end.progress && !end.failure) display.update(end.progress, true);
  display.end();
  if (options.o)
    console.log(JSON.stringify(resultOf(name, spec.output.path, end, elapsedMs, warnings), null, 2));
  else if (!end.failure && printsRows(options)) console.error(summaryOf(name, undefined, end, elapsedMs));
  else if (!end.failure) console.log(summaryOf(name, spec.output.path, end, elapsedMs));
  if (profileFolder)
    console.error(asPlainText(profileTable(mergeProfile(await readProfiles(profileFolder)))));
  // A sample has one map for each input, whatever the spec says.
  const hints = options.sample === undefined ? await hintsFor(spec, timer.times, workers) : [];
  for (const hint of hints) console.error(asPlainText(`Hint: ${hint}`));
  printTrouble(name, end, warnings);
  if (printsRows(options) && mentions(end, spec.output.path))
    console.error("That folder is temporary. To keep it, give --output a folder, and no --sample.");
  await page?.linger(end, signalCode !== undefined);
  return end.failure ? (signalCode ?? 1) : 0;
}
