import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { describe, it } from "vitest";
import { runJob, succeed } from "../harness/command.ts";
import { logOf } from "../harness/probe.ts";

const IMPORTS = `
  import dgram from "node:dgram";
  import { once } from "node:events";
  import fs from "node:fs";
  import http from "node:http";
  import net from "node:net";
  import { Worker } from "node:worker_threads";
  const connect = async (port) => {
    const socket = net.connect(port, "127.0.0.1");
    await once(socket, "connect");
    return socket;
  };
  const get = async (port, agent) => {
    const [response] = await once(http.get({ host: "127.0.0.1", port, agent }), "response");
    await once(response.resume(), "end");
  };`;

/** One map for each line, run one after another by one worker. */
function inTurn(lines, spec) {
  const files = Object.fromEntries(lines.map((line, i) => [`in/${100 + i}`, String(line).padEnd(16)]));
  const map = { splitSize: 16, maxAttempts: 1, speculative: false, ...spec.map };
  return [
    { reduce: { tasks: 0 }, ...spec, map },
    { files, args: ["--workers", "1", "--verbose"] },
  ] as const;
}

async function portOf(server: Server, onTestFinished) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

describe.concurrent("the process of an attempt", () => {
  it("is used again unless the module left something open or running", async ({ expect, onTestFinished }) => {
    const server = createHttpServer((_, response) => response.end());
    const port = await portOf(server, onTestFinished);
    const tidy = {
      nothing: "",
      closed: "await once((await connect(port)).destroy(), 'close');",
      pooled: "await get(port);",
      printed: "console.log('out'); console.error('err');",
    };
    const untidy = {
      socket: "await connect(port);",
      hiddenSocket: "(await connect(port)).unref();",
      datagrams: "await once(dgram.createSocket('udp4').bind(0, '127.0.0.1').unref(), 'listening');",
      file: "fs.openSync('left', 'w');",
      watcher: "fs.watch('.');",
      thread: "new Worker('setInterval(() => {}, 1000)', { eval: true });",
      immediates: "(function again() { setImmediate(again); })();",
      timer: "setInterval(() => {}, 1000);",
    };
    const actions = Object.entries({ ...tidy, ...untidy, last: "" });
    const module = `${IMPORTS}
      const actions = { ${actions.map(([name, body]) => `async ${name}(port) { ${body} }`)} };
      export async function map(line, ctx) {
        await actions[line.trim()](ctx.params.port);
        ctx.write(process.pid);
      }`;
    const names = actions.map(([name]) => name);
    const { out } = await succeed(...inTurn(names, { module, params: { port } }));
    const pids = Object.values(out.parts());
    expect(names.filter((_, i) => pids[i] === pids[i + 1])).toEqual(Object.keys(tidy));
  });

  it("is used again after a shuffle and after a command", async ({ expect }) => {
    const module = "export const reduce = (key, _, ctx) => ctx.write(process.pid);";
    const reducers = await succeed(...inTurn(["a", "b", "c", "d"], { module, reduce: { tasks: 4 } }));
    expect(new Set(reducers.out.lines()).size).toBe(1);
    const maps = await succeed(...inTurn(["a", "b", "c"], { map: { command: ["sh", "-c", "echo $PPID"] } }));
    expect(new Set(maps.out.lines()).size).toBe(1);
  });

  it("takes its connections with it, so a reset harms no later attempt", async ({
    expect,
    onTestFinished,
  }) => {
    let earlier: Socket | undefined;
    const server = createServer((socket) => {
      earlier?.resetAndDestroy();
      earlier = socket.on("error", () => {});
      socket.write("hello");
    });
    const port = await portOf(server, onTestFinished);
    const module = `${IMPORTS}
      export async function map(line, ctx) {
        await once(await connect(ctx.params.port), "data");
        await new Promise((resolve) => setTimeout(resolve, 20));
        ctx.write(line.trim());
      }`;
    const { out } = await succeed(...inTurn(["a", "b", "c"], { module, params: { port } }));
    expect(out.lines()).toEqual(["a", "b", "c"]);
  });

  it("does not gather a pool of connections for each attempt", async ({ expect, onTestFinished }) => {
    const server = createHttpServer({ keepAliveTimeout: 60_000 }, (_, response) => response.end());
    const port = await portOf(server, onTestFinished);
    const module = `${IMPORTS}
      const agent = new http.Agent({ keepAlive: true });
      export async function map(line, ctx) {
        await get(ctx.params.port, agent);
        ctx.write(process.pid);
      }`;
    const { out } = await succeed(...inTurn(Array(8).fill("a"), { module, params: { port } }));
    expect(new Set(out.lines()).size).toBe(2);
  });

  it("blames no record for what an earlier attempt's hidden timer throws", async ({ expect }) => {
    const module = `export async function map(line, ctx) {
      globalThis.latest = line;
      setInterval(() => { if (globalThis.latest !== line) throw new Error("stale"); }, 5).unref();
      if (ctx.task.index === 1) await new Promise(() => {});
    }`;
    const { stderr } = await runJob(...inTurn(["a", "b"], { module }));
    expect(stderr).toContain("code that an earlier attempt left running threw Error: stale");
    expect(stderr).not.toContain("while processing");
  });

  it("still reports an attempt after an error between two", async ({ expect }) => {
    // It strikes just before the order for the next attempt is read.
    const module = `export function map(line, ctx) {
      ctx.write(line.trim());
      if (ctx.task.index > 0) return;
      process.prependOnceListener("message", () => process.emit("uncaughtException", new Error("between")));
    }`;
    const job = await succeed(...inTurn(["a", "b"], { module, map: { progressTimeoutSeconds: 20 } }));
    expect(job.out.lines()).toEqual(["a", "b"]);
    expect(logOf(job.stderr).some(({ msg }) => /had ended.*between/.test(msg))).toBe(true);
  });
});
