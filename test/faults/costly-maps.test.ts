import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { runJob, startJob, succeed } from "../harness/command.ts";
import { dedent } from "../harness/python.ts";
import { Random } from "../harness/random.ts";

const python = (source) => ({ inline: dedent(source), language: "python" });
const numbers = (count, first = 0) => Array.from({ length: count }, (_, i) => String(first + i));
const MAP_ONLY = { reduce: { tasks: 0 } };

/** It is slow, fails at random, and notes when each call came. */
async function flakyServer(failingShare) {
  const random = new Random(1);
  const calls = [];
  const server = createServer((request, reply) => {
    calls.push(performance.now());
    const status = random.next() < failingShare ? 503 : 200;
    setTimeout(() => reply.writeHead(status).end(request.url.slice(1)), random.between(20, 120));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { calls, port: server.address().port };
}

const MODULES = {
  JavaScript: {
    batches: `
      export function mapBatch(lines, ctx) {
        ctx.write([ctx.input.offset, ...lines]);
        ctx.count("calls");
        const hasBad = lines.includes("bad");
        lines.length = 0;
        if (hasBad) throw new Error("it is bad");
      }`,
    shared: `
      import { createServer } from "node:net";
      const map = (_, ctx) => {
        const { id } = ctx.shared("pool", () => ({ id: Math.random(), held: createServer().listen(0, "127.0.0.1") }));
        ctx.count(ctx.step.name + ctx.step.round + " " + id);
        ctx.emit(ctx.task.index);
      };
      export const first = { map }, second = { map };`,
    caller: `
      import { get } from "node:http";
      import { once } from "node:events";
      export async function map(line, ctx) {
        ctx.emit(line);
        ctx.count("kept");
        const [reply] = await once(get({ host: "127.0.0.1", port: ctx.params.port, path: "/" + line, agent: false }), "response");
        reply.resume();
        if (reply.statusCode !== 200) throw new Error("the server is busy");
      }`,
  },
  Python: {
    batches: python(`
      def map_batch(lines, ctx):
          ctx.write([ctx.input.offset, *lines])
          ctx.count("calls")
          has_bad = "bad" in lines
          lines.clear()
          if has_bad:
              raise ValueError("it is bad")`),
    shared: python(`
      import random, threading, time

      def make():
          threading.Thread(target=time.sleep, args=(1000,)).start()
          return random.random()

      class first:
          def map(self, _, ctx):
              ctx.count(f"{ctx.step.name}{ctx.step.round} {ctx.shared('pool', make)}")
              ctx.emit(ctx.task.index)

      second = first`),
    caller: python(`
      import asyncio

      async def map(line, ctx):
          ctx.emit(line)
          ctx.count("kept")
          reader, writer = await asyncio.open_connection("127.0.0.1", ctx.params["port"])
          writer.write(f"GET /{line} HTTP/1.0\\r\\n\\r\\n".encode())
          status = await reader.readline()
          writer.close()
          if b" 200 " not in status:
              raise OSError("the server is busy")`),
  },
};

describe.each(Object.entries(MODULES))("in %s", (_, { batches, shared, caller }) => {
  const files = { "in/a": "0\n1\n2\n3\n4\n", "in/b": "5\nbad\n6\n7\n" };

  it("a batch ends with its file, and one that fails is tried record by record", async () => {
    const map = { batchSize: 3, callAttempts: 2, maxBadRecords: 1 };
    const { out, counters } = await succeed({ module: batches, map, ...MAP_ONLY }, { files });
    expect(out.lines().map((line) => JSON.parse(line))).toEqual([
      [0, "0", "1", "2"],
      [6, "3", "4"],
      [0, "5"],
      [6, "6"],
      [8, "7"],
    ]);
    // The last try of the bad record counts, as it does without callAttempts.
    expect(counters.calls).toBe(6);
  });

  it("the record that fails a batch is named", async () => {
    const { stderr } = await runJob({ module: batches, map: { maxAttempts: 1 }, ...MAP_ONLY }, { files });
    expect(stderr).toMatch(/it is bad.*in\/b, offset 2/s);
  });

  it("a shared value is made once for each step and round, whatever it holds open", async () => {
    const steps = [{ name: "first" }, { name: "second", repeat: { maxRounds: 2 } }];
    const spec = { module: shared, steps, map: { splitSize: 2 }, ...MAP_ONLY };
    const { counters } = await succeed(spec, { files: { in: "a\nb\nc\nd\n" }, args: ["--workers", "1"] });
    const made = Object.entries(counters).filter(([name]) => /^(first|second)\d /.test(name));
    expect(made.map(([name, uses]) => `${name.split(" ")[0]} ${uses}`).sort()).toEqual([
      "first0 4",
      "second0 4",
      "second1 4",
    ]);
    expect(new Set(made.map(([name]) => name.split(" ")[1])).size).toBe(3);
  });

  it("calls that are tried again leave no trace, and the order is kept", async () => {
    const { calls, port } = await flakyServer(0.3);
    const map = { concurrency: 50, callAttempts: 20, maxAttempts: 1 };
    const { out, counters } = await succeed(
      { module: caller, params: { port }, map, ...MAP_ONLY },
      { files: { in: numbers(100).join("\n") } },
    );
    expect([out.lines(), counters.kept]).toEqual([numbers(100), 100]);
    expect(calls.length).toBeGreaterThan(115);
  });

  it("the job's rate holds, retries included, while workers and the AppMaster come and go", async () => {
    const rate = 40;
    const { calls, port } = await flakyServer(0.05);
    const map = {
      callsPerSecond: rate,
      concurrency: 30,
      callAttempts: 10,
      splitSize: 250,
      progressTimeoutSeconds: 5,
    };
    const job = startJob(
      { module: caller, params: { port }, map, ...MAP_ONLY },
      { files: { in: numbers(400, 1000).join("\n") }, args: ["--workers", "3"] },
    );
    for (const [after, kind] of [
      [80, "worker"],
      [240, "appmaster"],
    ]) {
      await expect.poll(() => calls.length).toBeGreaterThan(after);
      process.kill(job.processes().find((each) => each.kind === kind).pid, "SIGKILL");
    }
    const { code, out } = await job.done;
    expect([code, out.lines()]).toEqual([0, numbers(400, 1000)]);
    const busiest = Math.max(
      ...calls.map((start) => calls.filter((at) => at >= start && at < start + 5000).length),
    );
    expect(busiest).toBeLessThanOrEqual(1.1 * 5 * rate);
    // One worker by itself has enough calls under way to use all of it.
    expect(busiest).toBeGreaterThan(0.5 * 5 * rate);
  });
});

it("refuses callsPerSecond beside sort.total, and warns of settings that have no effect", async () => {
  const files = { in: "a\n" };
  const module = "export const map = (line, ctx) => ctx.emit(line);";
  const refused = await runJob({ module, map: { callsPerSecond: 1 }, sort: { total: true } }, { files });
  expect(refused.stderr).toContain("cannot have both map.callsPerSecond and sort.total");
  const warned = await succeed({ module, map: { batchSize: 5 } }, { files });
  expect(warned.stderr).toContain("map.batchSize has no effect");
});

it("gives mapBatch each record of a format that yields one object again and again", async () => {
  const module = `
    export const inputFormat = {
      *read() {
        for (const row = { n: 0 }; row.n < 3; row.n++) yield row;
      },
    };
    export const mapBatch = (rows, ctx) => ctx.write(rows.map(({ n }) => n));`;
  const { out } = await succeed({ module, ...MAP_ONLY }, { files: { in: "a" } });
  expect(out.lines()).toEqual(["[0,1,2]"]);
});
