import { dirname, parse, resolve } from "node:path";
import { JobError } from "../../api/job-error.ts";
import { FILES_ANNOTATION } from "../../api/names.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { earlierSubmission } from "../cluster/attach.ts";
import { nameFrom, type PodFlags, podSettings, uniqueName } from "../cluster/job-flags.ts";
import { documentsOf } from "../cluster/render.ts";
import { filesDigestOf } from "../cluster/same-job.ts";
import { type Folders, submissionOf } from "../cluster/submission.ts";
import { type Submission, type SubmittedJob, submit } from "../cluster/submit.ts";
import { watch } from "../cluster/watch.ts";
import {
  type ConfigMap,
  type Manifest,
  type ManifestFile,
  type Overrides,
  readManifest,
} from "../job/manifest.ts";
import { type Cluster, type ClusterOptions, connect, statusOf } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { printTrouble, printWarnings, summaryOf } from "../terminal/job-end.ts";
import { type Format, printDocuments, printObject } from "../terminal/print.ts";
import { ProgressDisplay } from "../terminal/progress-display.ts";

const SUBMIT_SPAN = "That is the time of this command, which includes sending files and waiting for pods.";

export interface SubmitOptions extends ClusterOptions, PodFlags, Overrides {
  name?: string;
  detach?: boolean;
  attach?: boolean;
  print?: boolean;
  o?: Format;
}

/** `mapreduce submit`. Returns the exit code. */
export async function submitJob(path: string, options: SubmitOptions): Promise<number> {
  const startedAtMs = performance.now();
  const display = new ProgressDisplay(process.stderr);
  const manifest = await readManifest(path, options);
  const { job, others, flagged, warnings } = manifest;
  const code = dirname(resolve(path));
  const folders: Folders = { code, input: (place) => (flagged.has(place) ? process.cwd() : code) };
  const givenName = options.name ?? job.metadata?.name;
  if (others > 0)
    warnings.push(`Only the job and the ConfigMaps of ${path} are sent. Apply the rest with kubectl.`);
  if (options.print) return print(manifest, givenName ?? nameFrom(parse(path).name, "job"), folders, options);
  checkSubmittable(manifest, path, { ...options, name: givenName });

  const spec = { ...job.spec, ...podSettings(options, job.spec) };
  const name = givenName ?? uniqueName(job.metadata?.generateName ?? parse(path).name, "job");
  const submission = await submissionOf(name, spec, folders);
  warnings.push(...submission.warnings);
  const cluster = await connect({ ...options, namespace: namespaceOf(job, options) });
  leaveOnSignals();
  const submitted = await submitOrAttach(cluster, manifest, submission, options, (message) =>
    display.say(message),
  );

  const end = options.detach ? undefined : await watch(cluster, submitted, display);
  const elapsedMs = performance.now() - startedAtMs;
  if (options.o) printObject(await getJob(cluster, name), options.o);
  else printEnd({ name, namespace: cluster.namespace, output: spec.output.path }, end, elapsedMs);
  if (end) printTrouble(name, end, warnings);
  else printWarnings(warnings);
  if (end?.failure?.reason === "TaskFailed")
    console.error(`For what its tasks printed: mapreduce logs ${name} -n ${cluster.namespace}`);
  return end?.failure ? 1 : 0;
}

function checkSubmittable({ cronJob }: ManifestFile, path: string, { attach, name }: SubmitOptions): void {
  if (cronJob)
    throw new JobError(
      "InvalidSpec",
      `${path} holds a schedule. Run: mapreduce submit ${path} --print | kubectl apply -f -`,
    );
  if (attach && name === undefined)
    throw new JobError(
      "InvalidSpec",
      "--attach finds the job by its name. Give --name, or set metadata.name.",
    );
}

function printEnd(
  job: { name: string; namespace: string; output: string },
  end: JobEnd | undefined,
  elapsedMs: number,
): void {
  const where = `${job.name} -n ${job.namespace}`;
  if (!end) console.log(`To follow it: mapreduce status ${where} --watch`);
  else if (!end.failure)
    console.log(
      `${summaryOf(job.name, job.output, end, elapsedMs, SUBMIT_SPAN)}\nTo read it: mapreduce cat ${where}`,
    );
}

async function print(
  manifest: ManifestFile,
  name: string,
  folders: Folders,
  options: SubmitOptions,
): Promise<number> {
  const { job, cronJob, warnings } = manifest;
  const { input, output, var: vars, param, overwrite, requirements } = options;
  if (cronJob && [input, output, vars, param, overwrite, requirements].some((flag) => flag !== undefined))
    throw new JobError(
      "InvalidSpec",
      "A schedule takes its paths, variables and settings from its file. Put them there.",
    );
  const given = cronJob?.spec.jobTemplate.spec ?? job.spec;
  const spec = { ...given, ...podSettings(options, given) };
  printDocuments(
    await documentsOf(manifest, { name, namespace: namespaceOf(cronJob ?? job, options), spec, folders }),
  );
  printWarnings(warnings);
  return 0;
}

async function submitOrAttach(
  cluster: Cluster,
  { job, configMaps }: ManifestFile,
  submission: Submission,
  { attach }: SubmitOptions,
  say: (message: string) => void,
): Promise<SubmittedJob> {
  const digest = await filesDigestOf(submission);
  const attachIfThere = async (): Promise<SubmittedJob | undefined> => {
    const earlier = attach ? await earlierSubmission(cluster, submission, digest) : undefined;
    if (earlier) say(`Job ${submission.name} is in the namespace ${cluster.namespace} already.`);
    return earlier;
  };
  const earlier = await attachIfThere();
  if (earlier) return earlier;
  for (const configMap of configMaps) await applyConfigMap(cluster, configMap);
  const annotations = { ...Object(job.metadata?.annotations), [FILES_ANNOTATION]: digest };
  try {
    const submitted = await submit(
      cluster,
      { ...submission, metadata: { labels: job.metadata?.labels, annotations } },
      say,
    );
    say(`Job ${submission.name} is submitted to the namespace ${cluster.namespace}.`);
    return submitted;
  } catch (error) {
    // Another try of the same command may have been quicker.
    return (await attachIfThere()) ?? Promise.reject(error);
  }
}

function namespaceOf(
  { metadata }: Pick<Manifest, "metadata">,
  { namespace }: ClusterOptions,
): string | undefined {
  const own = metadata?.namespace;
  if (own === undefined || namespace === undefined || own === namespace) return namespace ?? own;
  throw new JobError(
    "InvalidSpec",
    `The manifest names the namespace ${own}, and -n names ${namespace}. Drop one.`,
  );
}

async function applyConfigMap({ api, namespace }: Cluster, configMap: ConfigMap): Promise<void> {
  const { data, binaryData, metadata } = configMap;
  try {
    await api.call({ method: "POST", path: pathOf("configmaps", namespace), body: configMap });
  } catch (error) {
    if (statusOf(error) !== 409) throw error;
    const path = pathOf("configmaps", namespace, metadata.name);
    const existing = await api.call<object>({ method: "GET", path });
    await api.call({ method: "PUT", path, body: { ...existing, data, binaryData } });
  }
}
