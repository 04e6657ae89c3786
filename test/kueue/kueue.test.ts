/** Jobs under Kueue itself. It runs as a process beside the API server of test/testcluster, which calls it on loopback. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { submitGated, undisturbedParts } from "../cluster/gated-job.ts";
import { Namespace } from "../cluster/namespace.ts";
import { kubectl, run } from "../cluster/tools.ts";
import { Folder } from "../harness/folder.ts";
import { countWords, prose, WORD_COUNT } from "../harness/words.ts";

const TOOLS = process.env.KUEUE_TOOLS ?? "/var/tmp/mapreduce-kueue";
const QUEUED = { "kueue.x-k8s.io/queue-name": "batch" };
const space = new Namespace("kueue");
const folder = Folder.temporary();
let kueue: ReturnType<typeof spawn>;

const objectOf = (kind: string, name: string, fields = {}) => ({
  apiVersion: "kueue.x-k8s.io/v1beta2",
  kind,
  metadata: { name },
  ...fields,
});

function setQuota(pods: number) {
  const quotas = { pods, cpu: 100, memory: "100Gi" };
  const resources = Object.entries(quotas).map(([name, nominalQuota]) => ({ name, nominalQuota }));
  const resourceGroups = [{ coveredResources: Object.keys(quotas), flavors: [{ name: "any", resources }] }];
  const preemption = { withinClusterQueue: "LowerPriority" };
  return space.apply(
    objectOf("ClusterQueue", "all", { spec: { namespaceSelector: {}, resourceGroups, preemption } }),
  );
}

beforeAll(async () => {
  await kubectl(["apply", "--server-side", "-f", join(TOOLS, "crds")]);
  await kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=kueue -addext subjectAltName=IP:127.0.0.1";
  await run("openssl", [
    ...certificate.split(" "),
    "-keyout",
    folder.at("tls.key"),
    "-out",
    folder.at("tls.crt"),
  ]);
  const config = {
    apiVersion: "config.kueue.x-k8s.io/v1beta2",
    kind: "Configuration",
    health: { healthProbeBindAddress: "127.0.0.1:8081" },
    metrics: { bindAddress: "0" },
    webhook: { host: "127.0.0.1", port: 9443, certDir: folder.path },
    leaderElection: { leaderElect: false },
    internalCertManagement: { enable: false },
    integrations: { frameworks: ["pod"] },
    featureGates: { VisibilityOnDemand: false },
  };
  folder.write({ config: JSON.stringify(config) });
  // It reads a certificate for its metrics from a fixed place, so it gets an /etc of its own.
  for (const name of ["tls.crt", "tls.key"])
    folder.write({ [`kueue/metrics/certs/${name}`]: folder.text(name) });
  const script = 'mount --bind "$1" /etc && exec "$0" --config /etc/config --zap-log-level=panic';
  kueue = spawn("unshare", ["--mount", "sh", "-c", script, join(TOOLS, "kueue"), folder.path], {
    stdio: "inherit",
  });
  const isReady = () => fetch("http://127.0.0.1:8081/readyz").then(({ ok }) => ok);
  await vi.waitUntil(() => isReady().catch(() => false), { timeout: 60_000, interval: 500 });
  const webhook = {
    name: "pods.kueue.x-k8s.io",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { url: "https://127.0.0.1:9443/mutate--v1-pod", caBundle: btoa(folder.text("tls.crt")) },
    namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": space.name } },
    rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
  };
  await space.apply(
    {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "MutatingWebhookConfiguration",
      metadata: { name: "kueue" },
      webhooks: [webhook],
    },
    objectOf("ResourceFlavor", "any"),
    objectOf("WorkloadPriorityClass", "urgent", { value: 100 }),
    objectOf("LocalQueue", "batch", { spec: { clusterQueue: "all" } }),
  );
});
afterAll(async () => {
  // Only Kueue can take its finalizers from the pods.
  await space.kubectl(["delete", "mrj,pods", "--all", "--now"]);
  kueue.kill();
});

const TEXT = prose(1, 500);

function wordCount(name: string, labels: object) {
  space.data.write({ [`${name}.txt`]: TEXT });
  const spec = { input: [{ path: `/data/${name}.txt` }], module: WORD_COUNT, reduce: { tasks: 2 } };
  return { ...space.manifest(name, spec), metadata: { name, labels } };
}

it("finishes two jobs whose AppMasters fill the queue's quota", async () => {
  await setQuota(0);
  const jobs = ["first", "second"].map((name) => space.job(name));
  await space.apply(...jobs.map(({ name }) => wordCount(name, QUEUED)));
  await expect.poll(jobs[0].message).toMatch(/waits in a queue, behind the scheduling gate kueue/);
  await expect.poll(async () => (await space.get("workloads")).items).toHaveLength(2);
  await setQuota(2);
  for (const job of jobs) {
    await job.succeeded();
    expect(job.out.lines().sort()).toEqual(countWords([TEXT]));
  }
  expect(await jobs[1].reasons()).toContain("Requeued");
  await expect.poll(async () => (await space.get("pods")).items).toEqual([]);
});

it("finishes a job whose pods Kueue has preempted, and counts no loss", async () => {
  await setQuota(2);
  const { job, advance, open } = await submitGated(space, "ordinary", {
    podTemplate: { metadata: { labels: QUEUED } },
    reduce: { tasks: 2 },
  });
  await advance(2);
  await space.apply(wordCount("urgent", { ...QUEUED, "kueue.x-k8s.io/priority-class": "urgent" }));
  await space.job("urgent").succeeded();
  open();
  const { runtime } = await job.succeeded();
  expect(runtime.epoch).toBeGreaterThan(1);
  expect(runtime.losses).toBe(0);
  expect(job.out.parts()).toEqual(await undisturbedParts());
});
