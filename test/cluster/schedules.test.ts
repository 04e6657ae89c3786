/** Schedules, `after`, and what an orchestrator needs, with the commands that the docs show. */
import { cpSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { blocksOf, shell } from "../harness/docs.ts";
import { Folder } from "../harness/folder.ts";
import { Namespace } from "./namespace.ts";
import { operatorPods, scrape } from "./tools.ts";

const space = new Namespace("schedules");
const home = Folder.temporary({ "sort.js": "export const map = (line, ctx) => ctx.emit(line);" });
const editor = { cwd: home.path, env: { KUBECONFIG: home.at("editor") } };
const [install, backfill] = blocksOf("docs/guides/nightly-table.md", "sh").slice(-2);
const [, , leastRole, waiting] = blocksOf("docs/orchestrators.md", "sh");
const scheduleStatus = async (name) => (await space.get("mrcj", name)).status ?? {};
const cronJobOf = (name, spec) => ({
  apiVersion: "mapreduce.dev/v1alpha1",
  kind: "MapReduceCronJob",
  metadata: { name },
  spec: { schedule: "@daily", jobTemplate: { spec: space.manifest(name).spec }, ...spec },
});

beforeAll(async () => {
  await space.addEditor("editor");
  home.write({ editor: await space.kubeconfigOf("editor"), admin: await space.kubeconfigOf() });
  cpSync("examples", home.at("examples"), { recursive: true });
  cpSync("examples/nightly/clicks", space.data.at("clicks"), { recursive: true });
  space.data.write({ in: "b\na\n" });
});

it.concurrent("the nightly example is backfilled, and then runs on its schedule", async ({ expect }) => {
  const { code, stdout, stderr } = await shell(install + backfill, editor);
  expect(code, stderr).toBe(0);
  expect(stdout).toContain(
    '{"page":"/boats","visits":1,"day":"2026-03-01"}\n{"page":"/","visits":1,"day":"2026-03-02"}',
  );
  expect(await scheduleStatus("visits")).toEqual(
    expect.not.objectContaining({ lastScheduleTime: expect.anything() }),
  );

  const timeVars = { day: { format: "2026-03-03" } };
  await space.kubectl([
    "patch",
    "mrcj",
    "visits",
    "--type=merge",
    "-p",
    JSON.stringify({ spec: { schedule: "* * * * *", timeVars } }),
  ]);
  await expect
    .poll(() => scheduleStatus("visits"))
    .toMatchObject({ phase: "Scheduled", lastSuccessfulTime: expect.any(String) });
  await space.kubectl(["patch", "mrcj", "visits", "--type=merge", "-p", '{"spec":{"suspend":true}}']);
  expect(Object.keys(space.data.sub("visits").parts())).toEqual(
    ["01", "02", "03"].map((day) => `day=2026-03-${day}/part-00000.parquet`),
  );
  expect(await space.kubectl(["get", "mrcj", "visits"])).toMatch(
    /^NAME +SCHEDULE +TIMEZONE +PHASE.*\nvisits +\* \* \* \* \* +Europe\/Berlin/,
  );
  expect((await mapreduce(["status", "mrcj/visits"], editor)).stdout).toMatch(
    /Jobs:.*visits-\d{8} +Succeeded/s,
  );
  expect((await mapreduce(["status"], editor)).stdout).toContain("mrcj/visits");
  const events = await space.get(
    "events",
    "--field-selector",
    "involvedObject.kind=MapReduceCronJob,involvedObject.name=visits",
  );
  expect(events.items.map(({ reason }) => reason)).toEqual(
    expect.arrayContaining(["JobCreated", "JobSucceeded"]),
  );
  const metrics = await Promise.all((await operatorPods()).map((pod) => scrape(pod)));
  expect(metrics.join("")).toMatch(/^mapreduce_cronjob_jobs_created_total [1-9]/m);
  await space.kubectl(["delete", "mrcj", "visits"]);
});

it.concurrent("an orchestrator with the least Role can submit twice, and wait for a failure", async ({
  expect,
}) => {
  await space.kubectl(["create", "serviceaccount", "airflow"]);
  const admin = { cwd: home.path, env: { KUBECONFIG: home.at("admin") } };
  expect(await shell(leastRole.replaceAll("team:", `${space.name}:`), admin)).toMatchObject({ code: 0 });
  home.write({ airflow: await space.kubeconfigOf("airflow") });
  const airflow = { cwd: home.path, env: { KUBECONFIG: home.at("airflow") } };
  const submit = (...more) =>
    mapreduce(
      [
        "submit",
        "sort.js",
        "--attach",
        "--name",
        "first",
        "--claim",
        "data:/data",
        "--input",
        "/data/in",
        "--output",
        "/data/first",
        ...more,
      ],
      airflow,
    );

  await space.apply(space.manifest("second", { after: ["first"], input: [{ path: "/data/first" }] }));
  expect(await submit("--detach")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("is submitted"),
  });
  expect(await submit()).toMatchObject({ code: 0, stderr: expect.stringContaining("already") });
  expect((await submit("--param", "a=1")).stderr).toContain("exists, and differs in spec.params");
  home.write({ "sort.js": "export const map = () => {};" });
  expect((await submit()).stderr).toContain("differs in the files that were sent along");
  await expect.poll(() => space.data.sub("second").lines()).toEqual(["a", "b"]);

  await space.apply(space.manifest("counts", { after: ["counts"] }));
  expect(await shell(waiting, airflow)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("condition met"),
  });
});

it("a bad schedule or zone is named in its status, and a template with after is refused", async () => {
  await space.apply(
    cronJobOf("times", { schedule: "0 25 * * *" }),
    cronJobOf("zone", { timeZone: "Mars/Olympus" }),
  );
  await expect
    .poll(() => scheduleStatus("times"))
    .toMatchObject({ phase: "Invalid", message: expect.stringContaining("25") });
  await expect
    .poll(() => scheduleStatus("zone"))
    .toMatchObject({ message: expect.stringContaining("no zone") });
  const jobTemplate = { spec: space.manifest("after", { after: ["other"] }).spec };
  await expect(space.apply(cronJobOf("after", { jobTemplate }))).rejects.toThrow("cannot have after");
});
