import { once } from "node:events";
import { connect, createServer } from "node:net";
import { describe, it, vi } from "vitest";
import { WebSocket } from "ws";
import { runJob, startJob, succeed } from "../harness/command.ts";

const WAIT_MS = 60_000;
const JAVASCRIPT = `function slow(n) { let x = 0; for (let i = 0; i < n; i++) x += Math.sin(i); return x; }
export function map(line, ctx) {
  ctx.emit(line, slow(ctx.params.work) * 0 + 1);
}
export function reduce(key, values, ctx) {
  ctx.emit(key, [...values].length);
}`;
const PYTHON = `def slow(n): return len(sorted(range(n), key=str))
def map(line, ctx):
    ctx.emit(line, slow(ctx.params["work"]))

def reduce(key, values, ctx):
    ctx.emit(key, len(list(values)))
`;
const files = { "job.js": JAVASCRIPT, "job.py": PYTHON, "in/1": "first\nsecond\n", "in/2": "third\n" };
const RESULT = ["first\t1", "second\t1", "third\t1"];

function specOf(path: string, work = 1) {
  return { module: { path }, params: { work }, map: { splitSize: 13, tasksPerPod: 2 } };
}

async function listening() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, port: server.address().port };
}

/** Resolves once the job has printed its debugger's address. */
async function inspect(path: string, address: RegExp, onTestFinished) {
  const { server, port } = await listening();
  await once(server.close(), "close");
  const job = startJob(specOf(path), { files, args: [`--inspect=${port}`] });
  onTestFinished(() => void job.child.kill("SIGINT"));
  const [found] = await vi.waitUntil(() => job.said.stderr.match(address), WAIT_MS);
  return { job, port, found };
}

async function inspectorAt(url: string) {
  const socket = new WebSocket(url);
  const messages = [];
  socket.addEventListener("message", ({ data }) => messages.push(JSON.parse(data)));
  await once(socket, "open");
  let lastId = 0;
  const post = async (method: string, params = {}) => {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    return (await vi.waitUntil(() => messages.find((message) => message.id === id), WAIT_MS)).result;
  };
  const pause = async (number: number, expression: string) => {
    const pauses = () => messages.filter(({ method }) => method === "Debugger.paused");
    const { params } = await vi.waitUntil(() => pauses()[number], WAIT_MS);
    const [{ callFrameId, functionName }] = params.callFrames;
    const { result } = await post("Debugger.evaluateOnCallFrame", { callFrameId, expression });
    return [functionName, result.value];
  };
  await post("Debugger.enable");
  await post("Runtime.runIfWaitingForDebugger");
  return { socket, post, pause };
}

describe.concurrent("--inspect", () => {
  it.for(["stays", "leaves"])(
    "stops in JavaScript, for a user who %s",
    async (user, { expect, onTestFinished }) => {
      const { job, found } = await inspect("job.js", /ws:\/\/127\.0\.0\.1:\d+\/[\w-]{36}/, onTestFinished);
      const { socket, post, pause } = await inspectorAt(found);
      expect(await pause(0, "line")).toEqual(["map", "first"]);
      if (user === "stays") {
        await post("Debugger.resume");
        expect(await pause(1, "key")).toEqual(["reduce", "first"]);
        await post("Debugger.resume");
      } else socket.close();
      const { code, stderr, out, processes } = await job.done;
      expect([code, out.lines(), processes()], stderr).toEqual([0, RESULT, []]);
      expect(new Set(stderr.match(/ws:\S+/g)).size).toBe(1);
    },
  );

  it.for(["stays", "leaves"])(
    "stops in Python, for a user who %s",
    async (user, { expect, onTestFinished }) => {
      const { job, port } = await inspect("job.py", /nc 127\.0\.0\.1 \d+/, onTestFinished);
      const socket = connect(port, "127.0.0.1").setEncoding("utf8");
      let said = "";
      socket.on("data", (text) => {
        said += text;
      });
      const shown = (pattern: RegExp) => vi.waitFor(() => expect(said).toMatch(pattern), WAIT_MS);
      await shown(/job\.py\(3\)map\(\)/);
      socket.write("p line\n");
      await shown(/'first'/);
      if (user === "stays") {
        socket.write("continue\n");
        await shown(/job\.py\(6\)reduce\(\)/);
        socket.write("continue\n");
      } else socket.destroy();
      const { code, stderr, out } = await job.done;
      expect([code, out.lines()], stderr).toEqual([0, RESULT]);
      expect(stderr.match(/nc 127/g)).toHaveLength(1);
    },
  );

  it("refuses a port that is taken", async ({ expect }) => {
    const { server, port } = await listening();
    const { code, stderr } = await runJob(specOf("job.js"), { files, args: [`--inspect=${port}`] });
    server.close();
    expect([code, stderr]).toEqual([1, expect.stringContaining(`cannot use the port ${port}`)]);
  });
});

describe.concurrent("--profile", () => {
  it.for([
    ["job.js", 2_000_000],
    ["job.py", 50_000],
  ])("shows the functions of %s once, over all tasks", async ([path, work], { expect }) => {
    const { stderr, scratch } = await succeed(specOf(path, work), { files, args: ["--profile"] });
    expect(stderr.match(/(?<=\d {2})(map|slow) \(.*/g), stderr).toEqual([
      `map (${path}:2)`,
      `slow (${path}:1)`,
    ]);
    expect(scratch.names()).toEqual([]);
  });
});
