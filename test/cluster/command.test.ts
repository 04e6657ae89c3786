/** The command, used by someone who may edit one namespace and nothing else. */

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { beforeAll, describe, expect, it } from "vitest";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import { countersIn, mapreduce, start } from "../harness/command.ts";
import { resultOf, Scene } from "../harness/commit-scene.ts";
import { blocksOf, shell } from "../harness/docs.ts";
import { Folder } from "../harness/folder.ts";
import { ask, serve } from "../harness/page.ts";
import { Namespace } from "./namespace.ts";
import { run } from "./tools.ts";

const COUNTS = "and\t1\nfeeds\t2\nmap\t1\nreduce\t1\nshuffle\t2\nthe\t4\n";
const LARGE = randomBytes(10_000_000).toString("hex");
const ON_CLAIM = ["--claim", "data:/data"];

const space = new Namespace("command");
const home = Folder.temporary();
const env = { KUBECONFIG: home.at("kubeconfig") };
const [, locally, withClaim, withS3, looking] = blocksOf("docs/first-job.md", "sh");

const command = (...args: string[]) => mapreduce(args, { cwd: home.path, env });
const transferPods = async () => (await space.get("pods", "--selector", "mapreduce.dev/transfer")).items;

beforeAll(async () => {
  await space.addEditor("ada");
  home.write({ kubeconfig: await space.kubeconfigOf("ada"), in: "a\n" });
  space.data.write({ in: "a\n", "large/part": LARGE });
  expect(await shell(locally, { cwd: home.path })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(COUNTS),
  });
});

it.concurrent("a transfer pod ends by itself when its command is killed", async ({ expect }) => {
  const reading = start(["cat", "/abandoned/large", "--claim", "data:/abandoned"], { env });
  await once(reading.child.stdout, "data");
  reading.child.kill("SIGKILL");
  const running = async () =>
    (await transferPods()).filter(
      ({ spec, status }) => JSON.stringify(spec).includes("/abandoned") && status.phase === "Running",
    );
  await expect.poll(running).toHaveLength(1);
  await expect.poll(running, { interval: 2000 }).toEqual([]);
});

describe.concurrent("the first job, as the docs have it", () => {
  const options = { cwd: home.at("wordcount"), env: { ...env, BUCKET: space.name } };

  it.concurrent("runs on a claim", async ({ expect }) => {
    const { code, stdout, stderr } = await shell(withClaim + looking, options);
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("map 100% reduce 100%");
    expect(stdout).toContain(COUNTS);
    expect(stdout).toMatch(/succeeded in [\d.]+ s\.\nThat is the time of this command/);
    expect(stdout).toMatch(/^counts +Succeeded +100% +100% +\d+s$/m);
    expect(countersIn(stdout)).toMatchObject({ "Map input records": 2 });
    expect(space.data.sub("first-counts").names()).not.toContain("_temporary");
  });

  it.concurrent("runs on S3", async ({ expect, skip }) => {
    const variables = Object.entries((await space.get("secret", "s3")).data).map(([name, value]) => [
      name,
      atob(value),
    ]);
    const endpoint = Object.fromEntries(variables).AWS_ENDPOINT_URL;
    skip(!endpoint, "a kind cluster has no S3 server");
    await new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true }).send(
      new CreateBucketCommand({ Bucket: space.name }),
    );
    home.write({ "wordcount/s3.env": variables.map((pair) => pair.join("=")).join("\n") });
    const { code, stdout, stderr } = await shell(withS3, options);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain(COUNTS);
  });
});

it.concurrent("sends a bundle of 20 MB, names the user's line, and has the logs when the pods are gone", async ({
  expect,
  onTestFinished,
}) => {
  home.write({
    "table.ts": `export const table = "${LARGE}";`,
    "big.ts": `import { table } from "./table.ts";
      export function map(line: string, ctx) {
        console.log("the table has", table.length);
        throw new Error("too heavy");
      }`,
    "big.yaml": JSON.stringify(
      space.manifest("big", { module: { path: "big.ts" }, map: { maxAttempts: 1 } }),
    ),
  });
  const { code, stdout, stderr } = await command("submit", "big.yaml", "-o", "json");
  expect(stderr).toMatch(/Job big failed.*too heavy\n {2}at map \(big.ts:4\): throw new Error/s);
  expect([code, JSON.parse(stdout).status.phase]).toEqual([1, "Failed"]);
  await space.kubectl(["delete", "pods", "--selector", "mapreduce.dev/job=big", "--now"]);
  expect((await command("logs", "big", "map-0", "--attempt", "0")).stdout).toContain(
    "[map-0 attempt 0] the table has 20000000\n",
  );
  expect((await command("cat", "big")).stderr).toContain("has no output, since its phase is Failed");

  const page = await serve([], { env }, onTestFinished);
  expect((await ask(page, "jobs")).jobs).toContainEqual(
    expect.objectContaining({ id: "big", phase: "Failed" }),
  );
  for (const path of ["jobs/big", "jobs/big?full"]) {
    expect((await ask(page, path)).report.attempts, path).toMatchObject([
      { outcome: "failed", log: "the table has 20000000\n" },
    ]);
  }
  const refused = await command("ui", "-n", "kube-system");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("forbidden") });
});

it.concurrent("leaves a job running, follows its log, and cancels it", async ({ expect }) => {
  home.write({
    "slow.js":
      'export async function map() { console.log("here"); await new Promise((done) => setTimeout(done, 5e5)); }',
  });
  const args = [
    "submit",
    "slow.js",
    "--name",
    "slow",
    ...ON_CLAIM,
    "--input",
    "/data/in",
    "--output",
    "/data/slow",
  ];
  const submitting = start(args, { cwd: home.path, env });
  await expect.poll(() => submitting.said.stderr).toContain("is submitted");
  submitting.child.kill("SIGINT");
  expect(await submitting.done).toMatchObject({
    code: 130,
    stderr: expect.stringContaining("The job goes on"),
  });

  const following = start(["logs", "slow", "-f"], { env });
  await expect.poll(() => following.said.stdout).toContain("here");
  expect((await command(...args)).stderr).toMatch(/already exists.*another --name/);
  expect(await command("cancel", "slow")).toMatchObject({ code: 0, stdout: "Job slow is cancelled.\n" });
  expect(await following.done).toMatchObject({ code: 0, stdout: "[map-0 attempt 0] here\n" });
  expect(await command("status", "mrj/slow", "-w")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Failed (Cancelled)"),
  });
});

it.concurrent("cleans up after a suspended job, but only once it is deleted", async ({ expect }) => {
  home.write({
    "paused.js": "export const map = () => new Promise((done) => setTimeout(done, 5e5));",
    "paused.txt": "a\n",
  });
  const paths = ["--input", "paused.txt", "--output", "/data/paused"];
  const submitting = start(["submit", "paused.js", "--name", "paused", ...ON_CLAIM, ...paths], {
    cwd: home.path,
    env,
  });
  const out = space.data.sub("paused");
  const owners = () => out.files().filter((name) => name.endsWith("owner.json"));
  await expect.poll(owners).toHaveLength(2);
  submitting.child.kill("SIGINT");
  await space.kubectl(["patch", "mrj", "paused", "--type=merge", "-p", '{"spec":{"suspend":true}}']);
  await expect
    .poll(async () => (await space.get("pods", "--selector", "mapreduce.dev/job=paused")).items)
    .toEqual([]);
  const kept = (await command("clean", "mrj/paused")).stdout;
  expect(kept.match(/^Kept .*paused is Suspended$/gm), kept).toHaveLength(2);

  await space.kubectl(["delete", "mrj", "paused"]);
  const { stdout } = await command("clean", "/data/paused", ...ON_CLAIM);
  expect(stdout).toMatch(/^Removed .*paused no longer exists\nKept .*sent within a day/);
  await command(
    "clean",
    "/data/paused",
    ...ON_CLAIM,
    ...(/--abandoned \S+/.exec(stdout)?.[0].split(" ") ?? []),
  );
  expect(out.names()).toEqual([]);
});

it("refuses an unfinished commit on a claim, and finishes it", async () => {
  const place = { storage: new VolumeStorage(), path: space.data.at("unfinished") };
  await place.storage.makeFolder(place.path);
  const scene = await Scene.open(async () => place, resultOf("old", 3));
  const job = await scene.stage("new", resultOf("new", 2));
  const dying = job.commit((call, proceed) =>
    call.label.startsWith("publish") ? Promise.reject("dead") : proceed(),
  );
  await expect(dying).rejects.toBe("dead");
  await run("chmod", ["-R", "a+rwX", place.path]);
  // A commit record has whole paths, so the pod must see the claim where this test does.
  const output = [scene.output.path, "--claim", `data:${space.data.path}`];
  expect(await command("cat", ...output)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is unfinished"),
  });
  expect((await command("finish", ...output)).stdout).toContain("is now finished");
  await scene.expectWhole(resultOf("new", 2), 2);
});

it("reads 20 MB from a claim, names a claim that is missing, and leaves no pod", async () => {
  const [read, refused] = await Promise.all([
    command("cat", "/data/large", ...ON_CLAIM),
    command("cat", "/data/large", "--claim", "absent:/data"),
  ]);
  expect(read.stdout === LARGE, read.stderr).toBe(true);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('"absent" not found') });
  await expect.poll(transferPods).toEqual([]);
});
