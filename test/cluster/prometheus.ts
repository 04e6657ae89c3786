/** A real Prometheus on loopback, which finds the operator by its annotations and reaches it through the API server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Folder } from "../harness/folder.ts";
import { CHART, OPERATOR_NAMESPACE } from "./tools.ts";

export const ALERTS = resolve(CHART, "monitoring/alerts.yaml");

async function serve(program: string, args: (port: number) => string[], healthPath: string) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const child = spawn(program, args(port), { stdio: ["ignore", "ignore", "inherit"] });
  await once(child, "spawn");
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}${healthPath}`)).ok).toBe(true);
  return `127.0.0.1:${port}`;
}

function configOf(proxy: string) {
  const pod = "__meta_kubernetes_pod";
  const scrapeConfig = {
    job_name: "operator",
    kubernetes_sd_configs: [
      { role: "pod", api_server: `http://${proxy}`, namespaces: { names: [OPERATOR_NAMESPACE] } },
    ],
    relabel_configs: [
      {
        source_labels: [`${pod}_annotation_prometheus_io_scrape`, `${pod}_ready`],
        regex: "true;true",
        action: "keep",
      },
      { source_labels: [`${pod}_name`], target_label: "instance" },
      {
        source_labels: [`${pod}_name`, `${pod}_annotation_prometheus_io_port`],
        separator: ":",
        target_label: "__metrics_path__",
        replacement: `/api/v1/namespaces/${OPERATOR_NAMESPACE}/pods/$1/proxy/metrics`,
      },
      { target_label: "__address__", replacement: proxy },
    ],
  };
  const global = { scrape_interval: "2s", evaluation_interval: "2s" };
  return JSON.stringify({ global, rule_files: [ALERTS], scrape_configs: [scrapeConfig] });
}

export async function startPrometheus() {
  const proxy = await serve("kubectl", (port) => ["proxy", `--port=${port}`], "/readyz");
  const folder = Folder.temporary({ "config.yaml": configOf(proxy) });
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
