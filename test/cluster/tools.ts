/** The programs through which the tests reach the cluster. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";

export const RELEASE = "mr";
export const OPERATOR_NAMESPACE = "mapreduce";
export const OPERATOR_NAME = "mr-mapreduce-operator";
export const IMAGE = { repository: "mapreduce-operator", tag: "test" };
/** It has no Node. */
export const PYTHON_IMAGE = "only-python:test";
export const CHART = "charts/mapreduce-operator";
/** Short, so that a test can wait for it. */
export const FAULT_SECONDS = 30;

export async function run(program: string, args: string[], input?: string) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28 });
  running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout;
}

export function testcluster(...args: string[]) {
  if (!process.env.TESTCLUSTER) throw new Error("Run these tests with `npm run test:cluster`.");
  return run(process.env.TESTCLUSTER, args);
}

export function kubectl(args: string[], input?: unknown) {
  return run("kubectl", args, input === undefined ? undefined : JSON.stringify(input));
}

export async function get(...args: string[]) {
  return JSON.parse(await kubectl(["get", "-o", "json", ...args]));
}

/** Installs or upgrades the chart. Values that are not given go back to their defaults. */
export async function installChart(values: object = {}, chart = CHART) {
  // The released chart refuses a deadline for the storage, which it does not know.
  const waits = chart === CHART ? ["fault", "storage"] : ["fault"];
  const deadline = `--set=${waits.map((wait) => `jobs.waitSeconds.${wait}=${FAULT_SECONDS}`).join(",")}`;
  const python = chart === CHART ? [`--set=jobs.pythonImage=${PYTHON_IMAGE}`] : [];
  await upgradeChart(chart, ["--install", "--create-namespace", deadline, ...python, "--values=-"], {
    image: IMAGE,
    ...values,
  });
}

export async function upgradeChart(chart: string, flags: string[], values?: object) {
  await helm(["upgrade", RELEASE, chart, "--wait", ...flags], values);
  // Helm returns when enough new replicas are ready, while an old one may still lead.
  await kubectl(["rollout", "status", "--namespace", OPERATOR_NAMESPACE, `deployment/${OPERATOR_NAME}`]);
}

export function helm(args: string[], values?: object) {
  return run("helm", ["--namespace", OPERATOR_NAMESPACE, ...args], JSON.stringify(values));
}

export async function operatorPods() {
  const { items } = await get("pods", "-n", OPERATOR_NAMESPACE);
  return items.filter((pod: { metadata: { deletionTimestamp?: string } }) => !pod.metadata.deletionTimestamp);
}

export function scrape(pod: { metadata: { name: string } }, path = "metrics") {
  const proxy = `/api/v1/namespaces/${OPERATOR_NAMESPACE}/pods/${pod.metadata.name}:8080/proxy`;
  return kubectl(["get", "--raw", `${proxy}/${path}`]);
}
