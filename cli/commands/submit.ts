import { dirname, parse, resolve } from "node:path";
import { JobError } from "../../api/job-error.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { type PodFlags, podSettings, uniqueName } from "../cluster/job-flags.ts";
import { submissionOf } from "../cluster/submission.ts";
import { submit } from "../cluster/submit.ts";
import { watch } from "../cluster/watch.ts";
import { type ConfigMap, type Manifest, type Overrides, readManifest } from "../job/manifest.ts";
import { type Cluster, type ClusterOptions, connect, statusOf } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { printTrouble, printWarnings, summaryOf } from "../terminal/job-end.ts";
import { type Format, printObject } from "../terminal/print.ts";
import { ProgressDisplay } from "../terminal/progress-display.ts";

export interface SubmitOptions extends ClusterOptions, PodFlags, Overrides {
  name?: string;
  detach?: boolean;
  o?: Format;
}

/** `mapreduce submit`. Returns the exit code. */
export async function submitJob(path: string, options: SubmitOptions): Promise<number> {
  const startedAtMs = performance.now();
  const display = new ProgressDisplay(process.stderr);
  const { job, configMaps, others, flagged, warnings } = await readManifest(path, options);
  const code = dirname(resolve(path));
  const spec = { ...job.spec, ...podSettings(options, job.spec) };
  const name =
    options.name ?? job.metadata?.name ?? uniqueName(job.metadata?.generateName ?? parse(path).name, "job");
  const input = (place: number): string => (flagged.has(place) ? process.cwd() : code);
  const submission = await submissionOf(name, spec, { code, input });
  warnings.push(...submission.warnings);
  const cluster = await connect({ ...options, namespace: namespaceOf(job, options) });
  leaveOnSignals();
  if (others > 0)
    warnings.push(`Only the job and the ConfigMaps of ${path} are sent. Apply the rest with kubectl.`);
  for (const configMap of configMaps) await applyConfigMap(cluster, configMap);
  const metadata = { labels: job.metadata?.labels, annotations: job.metadata?.annotations };
  const submitted = await submit(cluster, { ...submission, metadata }, (message) => display.say(message));
  display.say(`Job ${name} is submitted to the namespace ${cluster.namespace}.`);

  const end = options.detach ? undefined : await watch(cluster, submitted, display);
  const elapsedMs = performance.now() - startedAtMs;
  const where = `${name} -n ${cluster.namespace}`;
  if (options.o) printObject(await getJob(cluster, name), options.o);
  else if (!end) console.log(`To follow it: mapreduce status ${where} --watch`);
  else if (!end.failure)
    console.log(`${summaryOf(name, spec.output.path, end, elapsedMs)}\nTo read it: mapreduce cat ${where}`);
  if (end) printTrouble(name, end, warnings);
  else printWarnings(warnings);
  if (end?.failure?.reason === "TaskFailed")
    console.error(`For what its tasks printed: mapreduce logs ${where}`);
  return end?.failure ? 1 : 0;
}

function namespaceOf({ metadata }: Manifest, { namespace }: ClusterOptions): string | undefined {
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
