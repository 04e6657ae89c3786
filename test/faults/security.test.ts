import { beforeAll, describe, expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { locatePath, updatePath } from "../../platform/protocol/control.ts";
import { HEARTBEAT_PATH } from "../../platform/protocol/heartbeat.ts";
import { HEADER_BYTES, PART_PATH, readHeader, SHUFFLE_PATH } from "../../worker/shuffle/wire.ts";
import { runJob } from "../harness/command.ts";
import { GATE, startProbed } from "../harness/probe.ts";

const module = `${GATE}
  import { execSync } from "node:child_process";
  export const map = (line, ctx) => ctx.emit(line);
  export async function reduce(line, _, ctx) {
    await gate(ctx, "reduce");
    console.log(JSON.stringify([process.env, process.argv, ctx]), String(execSync("env")));
    ctx.emit(line);
  }`;

/** A job with one finished map, held in its reducer. */
async function startHeld() {
  const job = await startProbed({ module }, { files: { in: "private\n" }, args: ["--workers", "1"] });
  await job.reach("reduce");
  const [[command], [appMaster], [worker]] = ["command", "appmaster", "map"].map((slot) => job.pods(slot));
  const { jobUid, podUid } = appMaster;
  const sender = { podUid, url: worker.url, epoch: 1, seq: 0 };
  const outcomes = { from: 0, items: [], more: false };
  // The bodies are valid but stale, so they change nothing.
  const endpoints = {
    report: { url: command.url + updatePath(jobUid), body: { ...sender, state: { stage: "running" } } },
    locate: { url: command.url + locatePath(jobUid), body: {} },
    heartbeat: {
      url: appMaster.url + HEARTBEAT_PATH,
      body: { ...sender, pod: "map-9-9", node: "here", outcomes, groups: [], running: [], copied: [] },
    },
    shuffle: { url: worker.url + SHUFFLE_PATH, body: { partition: 0, attempts: ["map-0-1-0"] } },
    part: { url: worker.url + PART_PATH, body: { attempt: "map-0-1-0", page: 0 } },
  };
  const tokenFor = (name) => (name === "report" ? appMaster : worker).token;
  const ask = async (name, change = {}, token = tokenFor(name), url = endpoints[name].url) => {
    const headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const body = JSON.stringify({ ...endpoints[name].body, ...change });
    const response = await fetch(url, { method: "POST", headers, body });
    const bytes = Buffer.from(await response.arrayBuffer());
    return { status: response.status, bytes, text: String(bytes) };
  };
  return { ...job, command, appMaster, worker, tokenFor, ask };
}

let job: Awaited<ReturnType<typeof startHeld>>;
let other: typeof job;
beforeAll(async () => {
  [job, other] = await Promise.all([startHeld(), startHeld()]);
});

describe("a job's endpoints", () => {
  it("listen on loopback only", () => {
    expect(job.pods().map(({ url }) => new URL(url).hostname)).toEqual(Array(3).fill("127.0.0.1"));
  });

  it.each(["report", "locate", "heartbeat", "shuffle", "part"])(
    "%s takes its own token and no other",
    async (name) => {
      const right = job.tokenFor(name);
      const known = [job, other].flatMap(({ appMaster, worker }) => [appMaster.token, worker.token]);
      const wrong = [...known.filter((token) => token !== right), "", right.slice(0, -1), `${right}0`];
      expect(wrong).toHaveLength(6);
      for (const token of wrong) {
        const { status, text } = await job.ask(name, {}, token);
        expect([status, text]).toEqual([401, `{"error":"this request needs the job's token"}`]);
      }
      expect((await job.ask(name)).status).toBe(200);
    },
  );

  it("do not take a job's token for another job at the same server", async () => {
    for (const [name, path] of Object.entries({ report: updatePath, locate: locatePath })) {
      const url = job.command.url + path(other.appMaster.jobUid);
      expect((await job.ask(name, {}, job.tokenFor(name), url)).status).toBe(401);
    }
  });

  it("do not let a worker request pods", async () => {
    const state = { stage: "running", pods: [{ slot: "map-1-7", role: "map" }] };
    expect((await job.ask("report", { seq: 1e9, state }, job.worker.token)).status).toBe(401);
  });

  it("serve a map output by its attempt's id, and never by a path", async () => {
    expect((await job.ask("shuffle")).text).toContain("private");
    const served = `${job.worker.scratch}/outputs/map-0-1-0`;
    const elsewhere = served.replace(job.worker.scratch, other.worker.scratch);
    const attempts = [
      served,
      elsewhere,
      "../outputs/map-0-1-0",
      "./map-0-1-0",
      "../module.mjs",
      "",
      "__proto__",
    ];
    for (const change of [...attempts.map((attempt) => ({ attempts: [attempt] })), { partition: 1 }]) {
      const { bytes } = await job.ask("shuffle", change);
      expect([bytes.length, readHeader(bytes)]).toEqual([HEADER_BYTES, undefined]);
    }
    for (const attempt of attempts) expect((await job.ask("part", { attempt })).text).toBe("");
    expect((await job.ask("shuffle", { partition: -1 })).status).toBe(400);
  });

  it.each(["report", "heartbeat", "shuffle", "part"])("%s refuses a body past the limit", async (name) => {
    const { status, text } = await job.ask(name, { padding: "x".repeat(LIMITS.requestBytes) });
    expect([status, text]).toEqual([413, '{"error":"the body is larger than 8 MiB"}']);
  });

  const attempt = { id: "map-0-1-1", group: "group", stage: "map", role: "map", index: 0, number: 1 };
  const told = (outcome) => ({ outcomes: { from: 0, items: [{ attempt, ...outcome }], more: false } });
  const counted = (counters) =>
    told({ result: { digest: 0, inputDigest: 0, parts: [], observations: [], counters } });
  const message = "x".repeat(LIMITS.messageChars + 1);

  it.each([
    ["heartbeat", "counters", counted(Array(2001).fill(["user", "n", 1])), "2000"],
    ["heartbeat", "counters[0][1]", counted([["user", "n".repeat(129), 1]]), "128"],
    ["heartbeat", "message", told({ failure: { message } }), "4000"],
    ["report", "message", { state: { stage: "failed", failure: { reason: "No", message } } }, "4000"],
    ["shuffle", "attempts", { attempts: Array(5001).fill("a") }, "5000"],
  ])("%s names the limit on %s", async (name, field, change, limit) => {
    const { status, text } = await job.ask(name, change);
    expect([status, text, text]).toEqual([
      400,
      expect.stringContaining(field),
      expect.stringContaining(limit),
    ]);
  });

  it("refuse a body of a million mistakes without listing them", async () => {
    const { status, text } = await job.ask("heartbeat", {
      outcomes: { from: 0, items: Array(1e6).fill({}), more: false },
    });
    expect([status, text]).toEqual([400, expect.stringContaining("outcomes.items")]);
  });

  it("leave the job unharmed by all this, and no token is in its log, its module's reach or its output", async () => {
    for (const each of [job, other]) each.open("reduce");
    const [{ code, stdout, stderr, out }] = await Promise.all([job.done, other.done]);
    expect([code, out.lines(), job.pods().length]).toEqual([0, ["private"], 3]);
    expect(stderr).toContain(`MAPREDUCE_JOB_UID=${job.worker.jobUid}`);
    const everything = [stdout, stderr, ...out.files().map((name) => out.text(name))].join();
    for (const { token } of [job.appMaster, job.worker]) expect(everything).not.toContain(token);
  });
});

it("a module's counters and messages are held to their limits", async () => {
  const greedy = `export function map(line, ctx) {
    if (ctx.task.attempt === 0) throw new Error("x".repeat(10_000_000));
    try {
      ctx.count("n".repeat(129));
    } catch (error) {
      console.log(error.message);
    }
    for (let i = 0; i <= 1000; i++) ctx.count("n" + i);
  }`;
  const spec = { module: greedy, map: { maxAttempts: 3 } };
  const { stderr } = await runJob(spec, { files: { in: "a\n" }, args: ["--verbose"] });
  expect(stderr).toMatch(/Error: x+ … x+/);
  expect(stderr).toContain("strings of 1 to 128 characters");
  expect(stderr).toContain("failed 2 times, the last time with: RangeError: a job may have 1000 counters");
  expect(stderr.length).toBeLessThan(20_000);
});

it("a job fails, and says why, if its tasks have too many counters between them", async () => {
  const module = "export function map(line, ctx) { for (let i = 0; i < 1000; i++) ctx.count(line + i); }";
  const files = { "in/1": "a\n", "in/2": "b\n", "in/3": "c\n" };
  const { stderr } = await runJob({ module, map: { splitSize: 2 } }, { files });
  expect(stderr).toContain("failed. The job has more than 1000 counters");
});
