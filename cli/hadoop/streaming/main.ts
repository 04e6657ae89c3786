/** `mapreduce streaming`. */
import { stringify } from "yaml";
import { JobError } from "../../../api/job-error.ts";
import type { JobEnd } from "../../../platform/protocol/control.ts";
import { follow, LostContact } from "../../cluster/follow.ts";
import { manifestOf, type Submission, submit } from "../../cluster/submit.ts";
import { connect } from "../../kube/connect.ts";
import { leaveOnSignals } from "../../kube/leaving.ts";
import { consoleText, runLocally } from "../../local/run-locally.ts";
import { storagesOf } from "../../storage.ts";
import { Arguments, refusal } from "./arguments.ts";
import { ClientLog } from "./client-log.ts";
import { loadProperties } from "./configuration.ts";
import { commandHints } from "./hints.ts";
import { jobOf } from "./job.ts";
import type { Property } from "./properties.ts";
import { translate } from "./translate.ts";
import { USAGE } from "./usage.ts";

/** As Hadoop 3.4 exits. It has a 4 for an output that exists, but takes the way of 5 there. */
const EXIT = { success: 0, failure: 1, fileNotFound: 2, invalidJob: 3, notLaunched: 5, lostContact: 6 };

/** Returns the exit code. Hadoop's client does not show what tasks print, so its stand-in is quiet. */
export async function streaming(words: readonly string[], { isQuiet = false } = {}): Promise<number> {
  const log = new ClientLog();
  let codeOfError = EXIT.failure;
  try {
    const args = new Arguments(words);
    if (words.length === 0 || args.has("help") || args.has("info")) {
      console.log(USAGE);
      return words.length === 0 ? EXIT.failure : EXIT.success;
    }
    // Commands see the id that the log shows. A manifest may be run many times, so it names none.
    const id: Property[] = args.has("print") ? [] : [["mapreduce.job.id", log.jobId]];
    const translation = translate(args, await loadProperties(args, process.env, id), process.cwd());
    const hints = commandHints(args, translation.files, process.cwd());
    for (const warning of [...translation.warnings, ...hints]) log.warn(warning);
    const job = await jobOf(args, translation);
    if (args.has("print")) return print(job, args.first("namespace"));
    const workers = workersOf(args);
    codeOfError = EXIT.notLaunched;
    if (args.has("cluster")) return await runOnCluster(job, args, log);
    return await runHere(job, args, log, { workers, isQuiet });
  } catch (error) {
    if (!(error instanceof JobError || error instanceof LostContact)) throw error;
    log.error(error.message);
    return error instanceof LostContact ? EXIT.lostContact : codeOfError;
  }
}

function workersOf(args: Arguments): number | undefined {
  const text = args.first("workers");
  if (text === undefined) return undefined;
  if (!/^[1-9][0-9]{0,3}$/.test(text)) throw refusal("--workers: give a whole number from 1 to 9999.");
  return Number(text);
}

function print(job: Submission, namespace: string | undefined): number {
  if (job.uploads?.length) {
    const advice = "Put them on a volume of the job, and name them there with -cacheFile or -cacheArchive.";
    throw refusal(`--print: a manifest holds no folder, and under 1 MiB of side files in all. ${advice}`);
  }
  const documents = [job.configMap ?? [], manifestOf(job)].flat().map((document) => {
    const placed = { ...document, metadata: { ...document.metadata, namespace } };
    // kubectl reads YAML 1.1, where a bare `no` or `010` is not a string.
    return stringify(placed, { compat: "yaml-1.1", lineWidth: 0, blockQuote: false });
  });
  process.stdout.write(documents.join("---\n"));
  return EXIT.success;
}

async function runHere(
  { name, spec }: Submission,
  args: Arguments,
  log: ClientLog,
  { workers, isQuiet }: { workers: number | undefined; isQuiet: boolean },
): Promise<number> {
  const storageFor = storagesOf(spec.input, spec.output);
  for (const path of (spec.files ?? []).flatMap(({ path }) => path ?? [])) {
    if (await storageFor(path).stat(path)) continue;
    log.error(`Error launching job: the side file ${path} does not exist.`);
    return EXIT.fileNotFound;
  }
  if (args.has("background")) log.warn("-background is ignored without --cluster.");
  log.started();
  const { end, signalCode } = await runLocally({
    name,
    spec,
    workers,
    onProgress: (progress) => log.progress(progress),
    onLog: (line) => {
      const text = args.has("verbose") ? line : !isQuiet && consoleText(line);
      if (text) log.info(text, "task");
    },
  });
  const code = report(end, spec.output.path, log);
  return end.failure ? (signalCode ?? code) : code;
}

async function runOnCluster(job: Submission, args: Arguments, log: ClientLog): Promise<number> {
  const cluster = await connect({
    namespace: args.first("namespace"),
    context: args.first("context"),
    kubeconfig: args.first("kubeconfig"),
  });
  leaveOnSignals();
  const submitted = await submit(cluster, job, (message) => log.info(message));
  log.started();
  log.info(`To look at the job: mapreduce status ${job.name} -n ${cluster.namespace}`);
  if (args.has("background")) return EXIT.success;
  const end = await follow(cluster, submitted, {
    onProgress: (progress) => log.progress(progress),
    onNews: (message) => log.info(message),
  });
  return report(end, job.spec.output.path, log);
}

function report({ progress, failure }: JobEnd, output: string, log: ClientLog): number {
  const isRefusal = failure && /^Invalid(Spec|Input|Output)$/.test(failure.reason);
  if (isRefusal && !progress) {
    log.error(`Error launching job: ${failure.message}`);
    return failure.reason === "InvalidSpec" ? EXIT.invalidJob : EXIT.notLaunched;
  }
  if (progress) log.progress(progress, true);
  log.info(`Job ${log.jobId} ${failure ? "failed with state FAILED" : "completed successfully"}`);
  if (progress) log.counters(progress);
  if (!failure) log.output(output);
  log.repeatWarnings();
  if (failure) log.error(`Job not successful! ${failure.message}`);
  return failure ? EXIT.failure : EXIT.success;
}
