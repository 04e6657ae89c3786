/** The chart under Helm 3, and the CRDs on the oldest API server that the chart claims. No node runs. */
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { manifestOf } from "../harness/command.ts";
import { dataFolder, freeAddress, run, serve } from "./storage/servers.ts";
import { OLDEST } from "./tools.ts";

const CHART = "charts/mapreduce-operator";
const TEAM = { apiGroup: "rbac.authorization.k8s.io", kind: "Group", name: "data-team" };
const folder = dataFolder();

function kubeconfigFor(port: string) {
  const cluster = { server: `https://127.0.0.1:${port}`, "insecure-skip-tls-verify": true };
  return JSON.stringify({
    clusters: [{ name: "old", cluster }],
    users: [{ name: "old", user: { token: "token" } }],
    contexts: [{ name: "old", context: { cluster: "old", user: "old" } }],
    "current-context": "old",
  });
}

async function call(program: string, ...args: string[]) {
  const env = { HOME: folder.path, KUBECONFIG: folder.at("kubeconfig") };
  return (await run(join(OLDEST, program), args, { env })).stdout;
}

const get = async (...what: string[]) => JSON.parse(await call("kubectl", "get", ...what, "-o", "json"));

function apply(manifest: string) {
  folder.write({ "manifest.json": manifest });
  return call("kubectl", "apply", "-f", folder.at("manifest.json"));
}

beforeAll(async () => {
  const [etcd, peers] = [`http://${await freeAddress()}`, `http://${await freeAddress()}`];
  const [, port] = (await freeAddress()).split(":");
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  folder.write({
    key: privateKey.export({ type: "pkcs1", format: "pem" }),
    kubeconfig: kubeconfigFor(port),
    tokens: "token,admin,admin,system:masters\n",
    "values.yaml": `{ image: { tag: 20261227 }, jobs: { userFromPlatform: true }, commandUsers: [${JSON.stringify(TEAM)}] }`,
  });
  serve(join(OLDEST, "etcd"), [
    `--data-dir=${folder.at("etcd")}`,
    `--listen-client-urls=${etcd}`,
    `--advertise-client-urls=${etcd}`,
    `--listen-peer-urls=${peers}`,
  ]);
  serve(join(OLDEST, "kube-apiserver"), [
    `--etcd-servers=${etcd}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    `--secure-port=${port}`,
    `--cert-dir=${folder.at("certificates")}`,
    `--token-auth-file=${folder.at("tokens")}`,
    "--service-cluster-ip-range=10.96.0.0/16",
    "--service-account-issuer=https://localhost",
    `--service-account-key-file=${folder.at("key")}`,
    `--service-account-signing-key-file=${folder.at("key")}`,
  ]);
  await vi.waitFor(() => get("namespace", "default"), { timeout: 100_000, interval: 500 });
  const values = ["--values", folder.at("values.yaml"), "--values", `${CHART}/istio.values.yaml`];
  await call("helm", "install", "mapreduce-operator", CHART, ...values);
  await call("kubectl", "wait", "--for=condition=Established", "crd", "--all", "--timeout=100s");
});

it("runs the versions that are claimed", async () => {
  const { gitVersion } = JSON.parse(await call("kubectl", "get", "--raw", "/version"));
  const { kubeVersion } = parse(readFileSync(`${CHART}/Chart.yaml`, "utf8"));
  expect(kubeVersion).toBe(`>=${/\d+\.\d+/.exec(gitVersion)?.[0]}.0-0`);
  expect(await call("helm", "version", "--short")).toMatch(/^v?3\./);
});

it("renders a numeric tag, and the values for platforms", async () => {
  const [{ spec }] = (await get("deployments")).items;
  expect(spec.template.spec.containers[0].image).toMatch(/:20261227$/);
  expect(spec.template.spec.securityContext).not.toHaveProperty("runAsUser");
  expect((await get("clusterrolebinding", "mapreduce-pod-defaults")).subjects).toEqual([TEAM]);
  const { encryption, podTemplate } = JSON.parse(spec.template.spec.containers[0].env[0].value);
  expect(encryption).toBe(true);
  expect(podTemplate.spec.securityContext).toEqual({ fsGroup: null, runAsGroup: null, runAsUser: null });
  expect(podTemplate.metadata.annotations["traffic.sidecar.istio.io/excludeInboundPorts"]).toBe("7070");
});

it("accepts the examples, and holds jobs to the CRD's rules", async () => {
  const examples = ["-f", "examples/wordcount/cluster.yaml", "-f", "examples/nightly/schedule.yaml"];
  expect((await call("kubectl", "apply", ...examples)).match(/mapreduce.dev\/\S+ created/g)).toHaveLength(2);
  const spec = { input: [{ path: "/in" }], output: { path: "/out" }, steps: [{ name: "a" }, { name: "b" }] };
  await apply(manifestOf(spec));
  await apply(manifestOf({ ...spec, suspend: true }));
  await expect(apply(manifestOf({ ...spec, steps: [{ name: "a" }] }))).rejects.toThrow("steps cannot change");
  await expect(apply(manifestOf({ ...spec, module: {} }, "other"))).rejects.toThrow("set exactly one of");
});
