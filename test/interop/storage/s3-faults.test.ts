/** Whole jobs against a real S3 server, through a proxy that takes it away or changes its replies. */
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { describe, expect, it } from "vitest";
import { MIB } from "../../../api/limits.ts";
import { systemClock } from "../../../platform/clock.ts";
import { patient } from "../../../storage/outage/patient.ts";
import { OutageWaiter } from "../../../storage/outage/waiter.ts";
import { S3Storage } from "../../../storage/s3/s3.ts";
import { mapreduce, runJob, startJob, succeed } from "../../harness/command.ts";
import { until } from "../../harness/probe.ts";
import { numbered, stageBytes } from "../../harness/storage-suite.ts";
import { expectToOutlast } from "./outage.ts";
import { startMinio } from "./servers.ts";
import { type Tamper, tamperingProxy } from "./tampering-proxy.ts";

const endpoint = await startMinio();
const storage = new S3Storage({ endpoint });
const client = new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true });
await client.send(new CreateBucketCommand({ Bucket: "faults" }));

const TEXT = Array.from({ length: 2000 }, (_, i) => `line ${String(i).padStart(4, "0")}\n`).join("");
let places = 0;

async function placeBehind(tamper: Tamper) {
  const path = `s3://faults/${places++}`;
  await storage.makeFolder(path);
  await storage.write(`${path}/in`, TEXT);
  const s3 = { endpoint: await tamperingProxy(endpoint, tamper) };
  const job = {
    input: [{ path: `${path}/in`, s3 }],
    output: { path: `${path}/out`, s3, overwrite: true },
    map: { splitSize: 7000 },
  };
  const command = (name) => mapreduce([name, job.output.path], { env: { AWS_ENDPOINT_URL: endpoint } });
  return { storage, path, s3, job, command };
}

/** Changes only the replies about the input. */
const onInput =
  (change): Tamper =>
  async (asked, forward) =>
    /\/in(\?|$)/.test(asked.url) ? change(await forward(), asked.method) : forward();
const without = (headers, ...names) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
const asWhole = (text) =>
  onInput((answer, method) => {
    const headers = without(answer.headers, "content-length", "content-range");
    return method === "GET" ? { status: 200, headers, body: Buffer.from(text) } : answer;
  });

describe.concurrent("a server that is away", () => {
  it("costs a job no attempt and no finished work", async () => {
    let isAway = false;
    const place = await placeBehind(async (_, forward) => (isAway ? undefined : forward()));
    const turn = (away) => () => {
      isAway = away;
    };
    await expectToOutlast(place, { begin: turn(true), end: turn(false) }, /does not answer/);
  });

  it("and fails every tenth request, before or after its effect, changes nothing", async () => {
    let requests = 0;
    const { job, command } = await placeBehind(async (_, forward) => {
      const turn = ++requests % 20;
      if (turn === 0) return { status: 503, headers: {}, body: Buffer.alloc(0) };
      const answer = await forward();
      return turn === 10 ? undefined : answer;
    });
    await succeed({ ...job, reduce: { tasks: 1, maxAttempts: 1 } });
    expect((await command("cat")).stdout).toBe(TEXT);
  });

  it("in the middle of an upload is sent only the chunks that it lacks", async () => {
    const chunks = [];
    let refusals = 4;
    const { path, s3 } = await placeBehind(async ({ url }, forward) => {
      const chunk = /partNumber=(\d+)/.exec(url)?.[1];
      if (chunk === "2" && refusals-- > 0) return undefined;
      if (chunk) chunks.push(chunk);
      return forward();
    });
    const flaky = patient(new S3Storage(s3), new OutageWaiter(systemClock, () => {}));
    const bytes = numbered(17 * MIB);
    await storage.publish(path, [await stageBytes(flaky, path, `${path}/staged`, "part", bytes)]);
    expect([chunks.sort(), (await storage.read(`${path}/part`)).equals(bytes)]).toEqual([
      ["1", "2", "3"],
      true,
    ]);
  });

  it.each(["its deadline", "Ctrl-C"])(
    "in mid-commit, until %s, leaves what one command finishes",
    async (end) => {
      let completionsLeft = Number.POSITIVE_INFINITY;
      const { job, command } = await placeBehind(async ({ method, url }, forward) => {
        if (method === "POST" && url.includes("uploadId")) completionsLeft--;
        return completionsLeft < 0 ? undefined : forward();
      });
      const writing = (word) => ({
        ...job,
        module: `export const map = (line, ctx) => ctx.write("${word}");`,
        reduce: { tasks: 0 },
      });
      await succeed(writing("old"));
      completionsLeft = 1;
      const run = startJob(writing("new"), { args: end === "Ctrl-C" ? [] : ["--storage-wait", "3"] });
      await until(() => run.said.stderr.includes("The job waits for its storage."), run.said);
      if (end === "Ctrl-C") run.child.kill("SIGINT");
      const { code, stderr } = await run.done;
      const advice = expect.stringContaining(`run: mapreduce finish ${job.output.path}`);
      expect([code, stderr]).toEqual([end === "Ctrl-C" ? 130 : 1, advice]);
      expect(await command("cat")).toMatchObject({ code: 1, stdout: "", stderr: advice });
      expect((await command("finish")).code).toBe(0);
      expect((await command("cat")).stdout).toBe("new\n".repeat(2000));
    },
  );
});

describe.concurrent("a server that answers otherwise", () => {
  it.each([
    [
      "gives no length",
      onInput((answer) => ({ ...answer, headers: without(answer.headers, "content-length") })),
    ],
    ["answers a range with the whole file", asWhole(TEXT)],
  ])("and %s is read right", async (_, tamper) => {
    const { job, command } = await placeBehind(tamper);
    const { stderr } = await succeed({ ...job, reduce: { tasks: 1 } });
    expect([(await command("cat")).stdout, stderr]).toEqual([TEXT, expect.not.stringContaining("Warning")]);
  });

  it("and unpacks a file on its way fails the job", async () => {
    const { code, stderr } = await runJob((await placeBehind(asWhole(TEXT + TEXT))).job);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("listed with 20000 bytes, but the server sent more"),
    ]);
  });

  it("and creates a file twice gets a warning", async () => {
    const { job } = await placeBehind(async (_, forward) => {
      const answer = await forward();
      return answer.status === 412 ? { status: 200, headers: {}, body: Buffer.alloc(0) } : answer;
    });
    expect((await succeed(job)).stderr).toMatch(/Warning: The server of .* lets a file be created twice/);
  });
});

it("fetches each small file once and ahead of its turn, and uploads parts at once, all in their order", async () => {
  const numbers = Array.from({ length: 40 }, (_, i) => String(i + 10));
  const reads = [];
  // The first file and the first part get no answer until a later one has been asked for.
  const asked = { read: false, upload: false };
  const { job, path, s3, command } = await placeBehind(async ({ method, url }, forward) => {
    const file = method === "GET" && /\/many\/(\d+)/.exec(url)?.[1];
    const folder = method === "PUT" && /\/out\/f(\d+)\/part/.exec(url)?.[1];
    if (file) reads.push(file);
    asked.read ||= file === "30";
    asked.upload ||= folder === "30";
    if (file === "10") await until(() => asked.read);
    if (folder === "10") await until(() => asked.upload);
    return forward();
  });
  await storage.makeFolder(`${path}/many`);
  await Promise.all(numbers.map((number) => storage.write(`${path}/many/${number}`, `n\n${number}\n`)));
  const module =
    'let seen = 0; export const map = ({ n }, ctx) => ctx.write(n + " " + (10 + seen++), { folder: "f" + n });';
  await succeed({
    input: [{ path: `${path}/many`, s3, format: "csv" }],
    output: job.output,
    module,
    reduce: { tasks: 0 },
  });
  expect(reads.sort()).toEqual(numbers);
  expect((await command("cat")).stdout).toBe(numbers.map((number) => `${number} ${number}\n`).join(""));
});
