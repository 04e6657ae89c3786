/** What managed clusters and their add-ons ask of the chart and of jobs' pods. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { submitGated, undisturbedParts } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { get, installChart, kubectl, OPERATOR_NAME, OPERATOR_NAMESPACE, operatorPods, run } from "./tools.ts";

const space = new Namespace("platforms");
const UID = 1_000_680_000;
const asAssigned = { spec: { securityContext: { runAsUser: UID, runAsGroup: 0, fsGroup: UID } } };

/** What crosses between nodes while a job shuffles. */
async function trafficOf(name: string) {
  const nodes = (await get("nodes")).items.map(({ metadata }) => metadata.name);
  const on = (node) => ({
    maxPods: 1,
    podTemplate: { spec: { nodeSelector: { "kubernetes.io/hostname": node } } },
  });
  const capture = spawn("python3", ["test/cluster/capture.py"], { stdio: ["pipe", "pipe", "inherit"] });
  await once(capture.stdout, "readable");
  const captured = buffer(capture.stdout);
  try {
    space.data.write({ secrets: "a secret record\n".repeat(10_000) });
    const input = [{ path: "/data/secrets" }];
    const job = await space.submit(name, {
      input,
      map: on(nodes[0]),
      reduce: { tasks: 1, ...on(nodes[1]) },
      podTemplate: asAssigned,
    });
    await job.succeeded();
    expect(job.out.lines()).toHaveLength(10_000);
  } finally {
    capture.stdin.end();
  }
  return String(await captured);
}

it("jobs survive the switch to encryption and back, and run as whatever user the platform assigns", async ({
  skip,
}) => {
  skip(
    process.env.TESTCLUSTER.endsWith("kind"),
    "the traffic of a kind cluster cannot be captured from here",
  );
  onTestFinished(async () => {
    const unset = JSON.stringify({
      spec: { template: { spec: { securityContext: { runAsUser: null, runAsGroup: null, fsGroup: null } } } },
    });
    await kubectl(["patch", "deployment", OPERATOR_NAME, "-n", OPERATOR_NAMESPACE, "-p", unset]);
    await installChart();
  });
  const before = await submitGated(space, "before");
  await before.advance(2);
  expect(await trafficOf("plain")).toMatch(/Bearer .*a secret record/s);

  await installChart({ jobs: { encryption: true, userFromPlatform: true } });
  before.open();
  expect((await before.job.succeeded()).runtime).toMatchObject({ losses: 0 });
  await expect.poll(before.job.pods).toEqual([]);
  const traffic = await trafficOf("encrypted");
  expect(traffic.length).toBeGreaterThan(100_000);
  expect(traffic).not.toMatch(/Bearer |a secret record|POST \//);
  expect(statSync(space.data.at("encrypted/part-00000")).uid).toBe(UID);

  const during = await submitGated(space, "during");
  await during.advance(2);
  for (const { spec } of [...(await during.job.pods()), ...(await operatorPods())])
    expect(Object.keys(spec.securityContext).filter((field) => /User|Group$/.test(field))).toEqual([]);
  const patch = JSON.stringify({ spec: { template: asAssigned } });
  await kubectl(["patch", "deployment", OPERATOR_NAME, "-n", OPERATOR_NAMESPACE, "-p", patch]);
  await installChart();
  expect((await operatorPods()).map(({ spec }) => spec.securityContext.runAsUser)).toEqual([UID, UID]);
  during.open();
  expect((await during.job.succeeded()).runtime).toMatchObject({ losses: 0, encrypted: true });
  const expected = await undisturbedParts();
  expect([before.job.out.parts(), during.job.out.parts()]).toEqual([expected, expected]);
});

it("a gated pod waits in a queue, and an eviction that was announced is no loss", async () => {
  const gated = { spec: { schedulingGates: [{ name: "kueue.x-k8s.io/admission" }] } };
  const label = { "kueue.x-k8s.io/queue-name": "batch" };
  space.data.write({ line: "a\n" });
  const manifest = space.manifest("queued", {
    input: [{ path: "/data/line" }],
    podTemplate: gated,
    scratch: { size: "64Mi" },
  });
  await space.apply({ ...manifest, metadata: { name: "queued", labels: label } });
  const job = space.job("queued");
  await expect
    .poll(job.message)
    .toMatch(/AppMaster's pod waits in a queue, behind the scheduling gate kueue.* 86400 s/);
  const admit = async (role?: string) => {
    const waiting = (await job.livePods(role)).filter(({ spec }) => spec.schedulingGates);
    const open = ["--type=merge", "-p", '{"spec":{"schedulingGates":null}}'];
    await Promise.allSettled(
      waiting.map(({ metadata }) => space.kubectl(["patch", "pod", metadata.name, ...open])),
    );
  };
  await admit("appmaster");
  await expect.poll(job.message).toMatch(/A map pod waits in a queue/);
  const [[appMaster], [worker]] = [await job.pods("appmaster"), await job.pods("map")];
  for (const { metadata } of [appMaster, worker])
    expect(metadata).toMatchObject({ labels: label, annotations: { "karpenter.sh/do-not-disrupt": "true" } });
  expect(worker.spec.containers[0].resources.requests["ephemeral-storage"]).toBe("64Mi");

  const { name } = appMaster.metadata;
  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name } };
  await kubectl(
    ["create", "--raw", `/api/v1/namespaces/${space.name}/pods/${name}/eviction`, "-f", "-"],
    eviction,
  );
  await expect.poll(job.status).toMatchObject({ runtime: { epoch: 2 } });
  await expect.poll(() => admit().then(job.phase)).toBe("Succeeded");
  expect((await job.status()).runtime.losses).toBe(0);
});

it("the command merges kubeconfigs as kubectl does", async () => {
  const real = JSON.parse(await space.kubeconfigOf());
  const [{ name: clusterName }, { name: contextName, context }] = [real.clusters[0], real.contexts[0]];
  const elsewhere = (name) => ({ name, context: { ...context, namespace: "production" } });
  const files = {
    real,
    other: { ...real, contexts: [elsewhere("other"), elsewhere(contextName)], "current-context": "other" },
    closed: { clusters: [{ name: clusterName, cluster: { server: "https://127.0.0.1:1" } }] },
    half: {
      contexts: [{ name: "half", context: { namespace: "x" } }],
      clusters: [{ name: "half", cluster: {} }],
    },
    choice: { "current-context": "other" },
  };
  for (const [name, file] of Object.entries(files))
    space.data.write({ [`kube/${name}`]: JSON.stringify(file), "kube/empty": "" });
  const namespaces = [];
  for (const names of ["half real other closed", "absent empty other real", "choice real real other"]) {
    const KUBECONFIG = names
      .split(" ")
      .map((name) => space.data.at("kube", name))
      .join(":");
    const view = ["config", "view", "--minify", "-o", "jsonpath={..namespace}"];
    const namespace = await run("env", [`KUBECONFIG=${KUBECONFIG}`, "kubectl", ...view]);
    const { stderr } = await mapreduce(["cancel", "absent"], { env: { KUBECONFIG } });
    expect(stderr, names).toMatch(new RegExp(`no job.*${namespace}`, "is"));
    namespaces.push(namespace);
  }
  expect(namespaces).toEqual([space.name, "production", "production"]);
});

it("the command reaches the API server through HTTPS_PROXY", async () => {
  const config = JSON.parse(await space.kubeconfigOf());
  const { hostname, port } = new URL(config.clusters[0].cluster.server);
  // Only the proxy knows where this name leads.
  config.clusters[0].cluster = { server: "https://api.invalid:6443", "insecure-skip-tls-verify": true };
  space.data.write({ "kube/proxied": JSON.stringify(config) });
  const asked = new Set();
  const proxy = createServer().on("connect", (request, socket) => {
    asked.add(request.url);
    socket.write("HTTP/1.1 200 Connected\r\n\r\n");
    pipeline(socket, connect(Number(port), hostname), socket, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = {
    KUBECONFIG: space.data.at("kube/proxied"),
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
    NO_PROXY: "example.org",
  };
  expect((await mapreduce(["cancel", "absent"], { env })).stderr).toMatch(/no job/i);
  expect([...asked]).toEqual(["api.invalid:6443"]);
});
