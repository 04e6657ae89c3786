/** What docs/steps.md promises, through the command. */
import { describe, expect, it } from "vitest";
import { runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, logOf, startProbed, until } from "../harness/probe.ts";
import { prose, WORD_COUNT } from "../harness/words.ts";

const ONE_REDUCER = { reduce: { tasks: 1 } };

describe.concurrent("a job of steps", () => {
  it("reads what `from` names in order, and broadcasts inputs and steps", async () => {
    const module = `
      export const upper = { map: (line, ctx) => ctx.write(line.toUpperCase()) };
      export const pairs = { map: (line, ctx) => ctx.emit(line, 1n) };
      export const show = {
        async map(record, ctx) {
          const seen = [];
          for (const name of ["table", "pairs"]) for await (const each of ctx.read(name)) seen.push(each.id ?? each.key + typeof each.value);
          ctx.write([ctx.input.name, record, ctx.params.a, ctx.params.b, ...seen].join(" "));
        },
      };`;
    const spec = {
      module,
      input: [
        { name: "text", path: "in" },
        { name: "table", path: "table", format: "jsonl" },
      ],
      params: { a: "job", b: "job" },
      reduce: { tasks: 0 },
      steps: [
        { name: "upper", from: ["text"] },
        { name: "pairs", from: ["text"], ...ONE_REDUCER },
        { name: "show", from: ["upper", "text"], broadcast: ["table", "pairs"], params: { b: "step" } },
      ],
    };
    const { out } = await succeed(spec, { files: { in: "y\nx\n", table: '{"id":7}\n{"id":8}\n' } });
    const rest = "job step 7 8 xbigint ybigint";
    expect(out.lines()).toEqual(["upper Y", "upper X", "text y", "text x"].map((head) => `${head} ${rest}`));
  });

  it("lets a task read a long broadcast whole, again, and in part", async () => {
    const module = `
      export const numbers = { map(line, ctx) { for (let n = 0; n < 1024; n++) ctx.write(n); } };
      export const sum = {
        async map(line, ctx) {
          for (const last of [Infinity, 300, Infinity]) {
            let next = 0;
            for await (const n of ctx.read("numbers")) if (n !== next++ || n === last) break;
            ctx.write(next);
          }
        },
      };`;
    const input = [{ name: "text", path: "in" }];
    const steps = [{ name: "numbers" }, { name: "sum", from: ["text"], broadcast: ["numbers"] }];
    const { out } = await succeed({ module, input, steps, reduce: { tasks: 0 } }, { files: { in: "a\n" } });
    expect(out.lines()).toEqual(["1024", "301", "1024"]);
  });

  it("passes records between modules and commands", async () => {
    const steps = [
      { name: "split", map: { command: ["tr", " ", "\\n"] } },
      { name: "count" },
      { name: "shout", map: { command: ["tr", "a-z", "A-Z"] } },
    ];
    const module = `export const count = {
      map: ({ key }, ctx) => ctx.emit(key, 1),
      combine: (a, b) => a + b,
    };`;
    const { out } = await succeed({ module, steps, ...ONE_REDUCER }, { files: { in: "b a b\n" } });
    expect(out.lines()).toEqual(["A\t1", "B\t2"]);
  });

  it("reads through inputFormat first and writes through outputFormat last, but not under --until", async () => {
    const module = `
      export const inputFormat = { splits: () => [{ to: 2 }, { to: 1 }], *read({ to }) { for (let i = 1; i <= to; i++) yield i; } };
      export const outputFormat = { open: (sink) => ({ write: (key, value) => sink.write(key + "=" + value + "\\n") }) };
      export const count = { map: (n, ctx) => ctx.emit(n, 1), combine: (a, b) => a + b };
      export const swap = { map: ({ key, value }, ctx) => ctx.emit(value, key * 10) };`;
    const spec = {
      module,
      input: [{ path: "numbers://all" }],
      steps: [{ name: "count" }, { name: "swap" }],
      ...ONE_REDUCER,
    };
    expect((await succeed(spec)).out.lines()).toEqual(["1=20", "2=10"]);
    const peek = Folder.temporary().sub("peek");
    await succeed(spec, { args: ["--until", "count", "--output", peek.path] });
    expect(peek.lines()).toEqual(['{"key":1,"value":2}', '{"key":2,"value":1}']);
  });

  it("gives the same bytes with several tasks in a pod, and runs them at once in processes of their own", async () => {
    const files = { in: prose(1, 800) };
    const shape = (tasksPerPod: number) => ({
      map: { splitSize: "8Ki", tasksPerPod, maxPods: 1 },
      reduce: { tasks: 3, tasksPerPod, maxPods: 1 },
    });
    const module = `${GATE}${WORD_COUNT}
      export const setup = (ctx) => ctx.role === "map" && gate(ctx, "map");`;
    const job = await startProbed({ module, ...shape(3) }, { files });
    const waiting = () => job.log().filter(({ msg }) => msg === "at the gate map").length;
    await until(() => waiting() === 3, job.said);
    expect(job.pods("map")).toHaveLength(1);
    expect(job.processes().filter(({ kind }) => kind === "child").length).toBeGreaterThanOrEqual(3);
    job.open("map");
    const single = await succeed({ module: WORD_COUNT, ...shape(1) }, { files });
    expect((await job.done).out.parts()).toEqual(single.out.parts());
  });

  it("has workers find the cuts of linesPerSplit, once for all rounds", async () => {
    const module = `export const seed = {};
      export const tell = { map: (line, ctx) => ctx.input.name === "text" && ctx.emit(line, ctx.task.index) };`;
    const input = [{ name: "text", path: "in", linesPerSplit: 2 }];
    const repeat = { maxRounds: 3, replaces: "seed" };
    const steps = [{ name: "seed" }, { name: "tell", from: ["text", "seed"], repeat }];
    const { out, stderr } = await succeed(
      { module, input, steps, ...ONE_REDUCER },
      { files: { in: "a\nb\nc\nd\ne" }, args: ["--verbose"] },
    );
    expect(out.lines()).toEqual(["a\t0", "b\t0", "c\t1", "d\t1", "e\t2"]);
    const scans = logOf(stderr).filter(
      ({ msg, task }) => msg === "attempt started" && /^tell.*lines/.test(task),
    );
    expect(scans).toHaveLength(1);
  });

  it("names the step and the round of a task that fails", async () => {
    const module = `export const first = {};
      export const again = { map(record, ctx) { if (ctx.step.round === 1) throw new Error("not twice"); ctx.emit(1, 1); } };`;
    const steps = [{ name: "first" }, { name: "again", repeat: { maxRounds: 3 } }];
    const { code, stderr, out } = await runJob(
      { module, steps, map: { maxAttempts: 1 } },
      { files: { in: "a\n" } },
    );
    expect(code).toBe(1);
    expect(stderr).toMatch(/step again, round 1.*not twice/);
    expect(out.parts()).toEqual({});
  });

  it("lets only a last step that does not repeat write to a folder", async () => {
    const module = `export const filed = { map: (line, ctx) => ctx.write(line, { folder: "kept" }) }; export const plain = {};`;
    const run = (...steps) =>
      runJob({ module, steps, map: { maxAttempts: 1 }, reduce: { tasks: 0 } }, { files: { in: "a\n" } });
    expect((await run({ name: "plain" }, { name: "filed" })).out.sub("kept").lines()).toEqual([
      '{"key":"a"}',
    ]);
    for (const steps of [
      [{ name: "filed" }, { name: "plain" }],
      [{ name: "filed", repeat: { maxRounds: 1 } }],
    ])
      expect((await run(...steps)).stderr).toMatch(/folder.*last step/);
  });
});

describe.concurrent("a loop", () => {
  const module = `
    export const start = { map: (line, ctx) => ctx.emit("n", Number(line)) };
    export const halve = {
      map({ key, value }, ctx) {
        ctx.count("size", value / 2);
        ctx.emit(key, value / 2);
      },
    };
    export const tell = {
      map({ key, value }, ctx) {
        console.log(JSON.stringify([ctx.step, ctx.counters]));
        ctx.emit(key, value);
      },
    };`;
  const loop = (repeat: object, args: string[] = []) =>
    succeed(
      {
        module,
        steps: [
          { name: "start" },
          { name: "halve" },
          { name: "tell", repeat: { since: "halve", ...repeat } },
        ],
      },
      { files: { in: "3\n" }, args },
    );

  it("runs while its counter is high, and shows each step's latest counters", async () => {
    const { out, counters, stderr } = await loop({ while: "size", above: 0.5, maxRounds: 9 });
    expect(out.lines()).toEqual(["n\t0.375"]);
    expect(counters.size).toBe(1.5 + 0.75 + 0.375);
    expect(stderr).toContain('[{"name":"tell","round":1},{"start":{},"halve":{"size":0.75},"tell":{}}]');
    expect(stderr).not.toContain("Warning");
  });

  it.each([
    [{ while: "size", maxRounds: 2 }, "0.75", /Warning.*maxRounds/],
    [{ while: "sise", maxRounds: 5 }, "1.5", /Warning.*"sise"/],
  ])("warns under %j", async (repeat, value, warning) => {
    const { out, stderr } = await loop(repeat);
    expect(out.lines()).toEqual([`n\t${value}`]);
    expect(stderr).toMatch(warning);
  });
});

it.concurrent.each([
  [[{ name: "a" }, { name: "missing" }], /export.*missing/],
  [[{ name: "a" }, { name: "b", from: ["nowhere"] }], /nowhere/],
  [[{ name: "a", from: ["b"] }, { name: "b" }], /"b"/],
  [
    [
      { name: "a", repeat: { maxRounds: 2 } },
      { name: "b", repeat: { since: "a", maxRounds: 2 } },
    ],
    /overlap/,
  ],
])("refuses %j before any step's code runs", async (steps, telltale) => {
  const module = `export const a = { setup: () => console.log("it ran"), map() {} }; export const b = {};`;
  const { code, stderr } = await runJob({ module, steps }, { files: { in: "a\n" } });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(telltale);
  expect(stderr).not.toContain("it ran");
});
