/** A real Prometheus on loopback, which reaches the operator through the API server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Folder } from "../harness/folder.ts";
import { CHART, OPERATOR_NAMESPACE, operatorPods } from "./tools.ts";

export const ALERTS = resolve(CHART, "monitoring/alerts.yaml");

async function serve(program: string, args: (port: number) => string[], healthPath: string) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const child = spawn(program, args(port), { stdio: ["ignore", "ignore", "inherit"] });
  await once(child, "spawn");
  onTestFinished(() => void child.kill("SIGKILL"));
  const isUp = async () =>
    child.exitCode !== null || (await fetch(`http://127.0.0.1:${port}${healthPath}`)).ok;
  await expect.poll(isUp).toBe(true);
  expect(child.exitCode, `${program} ended`).toBeNull();
  return `127.0.0.1:${port}`;
}

/** Debian's build cannot discover pods, so it is told of them. */
function configOf(proxy: string, pods) {
  const targets = pods.map(({ metadata: { name, annotations } }) => {
    const path = `/api/v1/namespaces/${OPERATOR_NAMESPACE}/pods/${name}:${annotations["prometheus.io/port"]}/proxy/metrics`;
    return { targets: [proxy], labels: { instance: name, __metrics_path__: path } };
  });
  const global = { scrape_interval: "2s", evaluation_interval: "2s" };
  return JSON.stringify({
    global,
    rule_files: [ALERTS],
    scrape_configs: [{ job_name: "operator", static_configs: targets }],
  });
}

export async function startPrometheus() {
  const proxy = await serve("kubectl", (port) => ["proxy", `--port=${port}`], "/readyz");
  const folder = Folder.temporary({ "config.yaml": configOf(proxy, await operatorPods()) });
  const flags = [
    `--config.file=${folder.at("config.yaml")}`,
    `--storage.tsdb.path=${folder.at("data")}`,
    "--log.level=error",
  ];
  const address = await serve(
    "prometheus",
    (port) => [...flags, `--web.listen-address=127.0.0.1:${port}`],
    "/-/ready",
  );

  const api = async (path: string, query: Record<string, string> = {}) => {
    const reply = await (
      await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(query)}`)
    ).json();
    expect(reply.error, JSON.stringify(query)).toBeUndefined();
    return reply.data;
  };
  const values = async (query: string) =>
    (await api("query", { query })).result.map(({ value }) => Number(value[1]));
  return { api, values };
}
