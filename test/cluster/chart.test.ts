import { cpSync, readFileSync } from "node:fs";
import { expect, it, onTestFailed } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { Folder } from "../harness/folder.ts";
import { Namespace } from "./namespace.ts";
import {
  CHART,
  get,
  helm,
  installChart,
  kubectl,
  OPERATOR_NAME,
  OPERATOR_NAMESPACE,
  RELEASE,
  run,
} from "./tools.ts";

const chosen = new Namespace("chosen");
const other = new Namespace("other");
const OPERATOR = `system:serviceaccount:${OPERATOR_NAMESPACE}:${OPERATOR_NAME}`;

const may = (user: string, verb: string, resource: string, { name }: Namespace) =>
  kubectl(["auth", "can-i", verb, resource, "-n", name, "--as", user]).then(
    () => true,
    (error) => (error.stdout === "no\n" ? false : Promise.reject(error)),
  );

async function render(values: object) {
  const documents = parseAllDocuments(await helm(["template", RELEASE, CHART, "--values=-"], values));
  return Object.fromEntries(documents.map((document) => [document.get("kind"), document.toJS()]));
}

it("offers a ServiceMonitor, the alerts and the dashboard, and refuses a value that it does not know", async () => {
  const on = { enabled: true, labels: { release: "stack" } };
  const monitoring = { serviceMonitor: on, alerts: on, dashboard: on };
  const { Service, ServiceMonitor, PrometheusRule, ConfigMap } = await render({ monitoring });
  const file = (name: string) => readFileSync(`${CHART}/monitoring/${name}`, "utf8");
  expect(Service.metadata.labels).toMatchObject(ServiceMonitor.spec.selector.matchLabels);
  expect(ServiceMonitor.spec.endpoints).toMatchObject([{ port: Service.spec.ports[0].name }]);
  expect(PrometheusRule.spec).toEqual(parse(file("alerts.yaml")));
  expect(ConfigMap.data).toEqual({ "mapreduce.json": file("dashboard.json") });
  expect(ConfigMap.metadata.labels.grafana_dashboard).toBe("1");
  for (const { metadata } of [ServiceMonitor, PrometheusRule]) expect(metadata.labels.release).toBe("stack");
  await expect(render({ namespace: ["typo"] })).rejects.toThrow("namespace");
});

it("gives those who may view or edit a namespace the same rights on its jobs", async () => {
  for (const role of ["view", "edit"])
    await other.kubectl(["create", "rolebinding", role, `--clusterrole=${role}`, `--user=${role}`]);
  const rights = (user: string) =>
    Promise.all(["list", "create"].map((verb) => may(user, verb, "mrj", other)));
  await expect.poll(() => rights("view")).toEqual([true, false]);
  await expect.poll(() => rights("edit")).toEqual([true, true]);
});

it("upgrades the CRD, keeps to chosen namespaces, leads to a first job, and leaves jobs when it goes", async () => {
  onTestFailed(() => installChart());
  const next = Folder.temporary();
  cpSync(CHART, next.path, { recursive: true });
  next.write({ "templates/crd.yaml": next.text("templates/crd.yaml").replace("name: Phase", "name: Stage") });
  const imagePullSecrets = [{ name: "registry" }];
  const jobs = { podTemplate: { metadata: { labels: { team: "blue" } } } };
  await installChart({ namespaces: [chosen.name], imagePullSecrets, jobs }, next.path);
  expect(await Promise.all([chosen, other].map((it) => may(OPERATOR, "list", "pods", it)))).toEqual([
    true,
    false,
  ]);
  const budget = () => get("pdb", "-n", OPERATOR_NAMESPACE, OPERATOR_NAME);
  await expect.poll(budget).toMatchObject({ status: { expectedPods: 2 } });

  // It cannot start, so its pods stay to be looked at.
  const held = await chosen.submit("held", { envFrom: [{ secretRef: { name: "absent" } }] });
  await expect
    .poll(async () => (await held.pods())[0])
    .toMatchObject({ metadata: { labels: { team: "blue" } }, spec: { imagePullSecrets } });

  const notes = await helm(["get", "notes", RELEASE]);
  // The namespace has the claim of the first step.
  const [, command] = notes.match(/^kubectl .*<<'EOF'$[\s\S]*?^EOF$/gm);
  await run("bash", ["-ec", command]);
  const job = chosen.job("first-job");
  const ignored = await other.submit("ignored", { suspend: true });
  await job.succeeded();
  expect(job.out.parts()["part-00000"]).toMatch(/^root\t\d+$/m);
  expect(await chosen.kubectl(["get", "mrj"])).toMatch(/NAME +STAGE/);
  expect(await ignored.status()).toEqual({});

  await helm(["uninstall", RELEASE, "--wait"]);
  expect([await job.phase(), await ignored.status()]).toEqual(["Succeeded", {}]);
  await installChart();
  await expect.poll(ignored.phase).toBe("Suspended");
  expect(await chosen.kubectl(["get", "mrj"])).toMatch(/NAME +PHASE.*\nfirst-job +Succeeded/);
});
