import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFailed } from "vitest";
import { Folder } from "../harness/folder.ts";
import { get, kubectl, testcluster } from "./tools.ts";

const ON_CLAIM = {
  volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
  volumeMounts: [{ name: "data", mountPath: "/data" }],
};

/** A namespace at the `restricted` level, whose claim is the folder `data`. It lasts for one file's tests. */
export class Namespace {
  readonly name: string;
  readonly data: Folder;

  constructor(stem: string) {
    this.name = `${stem}-${randomBytes(3).toString("hex")}`;
    this.data = new Folder(join(process.env.TESTCLUSTER_DATA ?? "", this.name));
    beforeAll(() => testcluster("namespace", this.name).then(() => {}));
    afterAll(() => this.kubectl(["delete", "mrcj,mrj,pods", "--all", "--now"]).then(() => {}));
  }

  kubectl(args: string[], input?: unknown) {
    return kubectl(["--namespace", this.name, ...args], input);
  }

  get(...args: string[]) {
    return get("--namespace", this.name, ...args);
  }

  apply(...items: object[]) {
    return this.kubectl(["apply", "-f", "-"], { apiVersion: "v1", kind: "List", items });
  }

  /** For this namespace, as one of its service accounts or else as the administrator. */
  async kubeconfigOf(serviceAccount?: string) {
    const config = JSON.parse(await kubectl(["config", "view", "--minify", "--flatten", "-o", "json"]));
    if (serviceAccount)
      config.users[0].user = { token: (await this.kubectl(["create", "token", serviceAccount])).trim() };
    config.contexts[0].context.namespace = this.name;
    return JSON.stringify(config);
  }

  /** Makes a service account with the built-in role `edit` in this namespace. */
  async addEditor(name: string) {
    await this.kubectl(["create", "serviceaccount", name]);
    await this.kubectl([
      "create",
      "rolebinding",
      name,
      "--clusterrole=edit",
      `--serviceaccount=${this.name}:${name}`,
    ]);
  }

  /** A job that reads /data/in and writes /data/NAME, unless its spec says otherwise. */
  manifest(name: string, spec: Record<string, unknown> = {}) {
    const module = typeof spec.module === "string" ? { inline: spec.module } : spec.module;
    const paths = { input: [{ path: "/data/in" }], output: { path: `/data/${name}` } };
    const whole = { ...paths, ...ON_CLAIM, ...spec, module };
    return { apiVersion: "mapreduce.dev/v1alpha1", kind: "MapReduceJob", metadata: { name }, spec: whole };
  }

  async submit(name: string, spec: Record<string, unknown> = {}) {
    await this.apply(this.manifest(name, spec));
    return this.job(name);
  }

  job(name: string) {
    return new ClusterJob(this, name);
  }
}

export class ClusterJob {
  readonly name: string;
  readonly out: Folder;
  readonly #namespace: Namespace;

  constructor(namespace: Namespace, name: string) {
    this.name = name;
    this.out = namespace.data.sub(name);
    this.#namespace = namespace;
    onTestFailed(async () => console.log(await namespace.kubectl(["describe", "mrj", name]).catch(String)));
  }

  readonly status = async () => (await this.#namespace.get("mrj", this.name)).status ?? {};
  readonly phase = async () => (await this.status()).phase;
  readonly message = async () => (await this.status()).message;

  readonly pods = async (role?: string) => {
    const selector = `mapreduce.dev/job=${this.name}${role ? `,mapreduce.dev/role=${role}` : ""}`;
    return (await this.#namespace.get("pods", "--selector", selector)).items;
  };

  /** Those that are not being deleted. */
  readonly livePods = async (role?: string) =>
    (await this.pods(role)).filter((pod) => !pod.metadata.deletionTimestamp);

  /** Waits until the live pods are so many and all run. A kubelet may say so a second after their work began. */
  async running(count: number, role?: string) {
    let pods = [];
    const phases = async () => {
      pods = await this.livePods(role);
      return pods.map(({ status }) => status.phase);
    };
    await expect.poll(phases).toEqual(Array(count).fill("Running"));
    return pods;
  }

  readonly events = async () => {
    const selector = `involvedObject.kind=MapReduceJob,involvedObject.name=${this.name}`;
    return (await this.#namespace.get("events", "--field-selector", selector)).items;
  };

  readonly reasons = async () => (await this.events()).map(({ reason }) => reason);

  patch(spec: object) {
    return this.#namespace.kubectl([
      "patch",
      "mrj",
      this.name,
      "--type",
      "merge",
      "-p",
      JSON.stringify({ spec }),
    ]);
  }

  async finished() {
    await expect.poll(this.phase).toMatch(/Succeeded|Failed/);
    return this.status();
  }

  async succeeded() {
    const status = await this.finished();
    expect(status.phase, status.message).toBe("Succeeded");
    return status;
  }
}
