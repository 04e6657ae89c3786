import { describe, expect, it } from "vitest";
import { runJob } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { dedent, runPython, succeedInPython } from "../../harness/python.ts";

const files = { in: "1\n2\nthree\n4\n" };
const ONCE = { map: { maxAttempts: 1 }, reduce: { maxAttempts: 1 } };

async function failureOf(source, spec = {}, options = {}) {
  const { code, stderr, out, processes } = await runPython(
    source,
    { ...ONCE, ...spec },
    { files, ...options },
  );
  expect([code, out.names().filter((name) => name.startsWith("part"))]).toEqual([1, []]);
  expect(processes()).toEqual([]);
  return stderr;
}

describe.concurrent("an exception", () => {
  it("in map has its traceback, the module's line and the record's place", async () => {
    const stderr = await failureOf(`
      def parse(line):
          return int(line)

      def map(line, ctx):
          ctx.emit(parse(line))`);
    expect(stderr).toMatch(/ValueError: invalid literal .*'three'\n +Traceback/);
    expect(stderr).toMatch(
      /File "job.py", line 5, in map\n.*\n +File "job.py", line 2, in parse\n +return int\(line\)/,
    );
    expect(stderr).toMatch(/while processing \S+\/in, offset 4 \(line 3\)\n.*map.maxBadRecords/);
    expect(stderr).not.toContain("_worker");
  });

  it("in reduce names the key", async () => {
    const stderr = await failureOf(`
      def reduce(key, values, ctx):
          ctx.emit(int(key))`);
    expect(stderr).toMatch(/line 2, in reduce.*while processing the key "three"/s);
  });

  it("of the engine names the record that made the row", async () => {
    const output = { path: "out", format: "parquet", parquet: { columns: [{ name: "n", type: "int32" }] } };
    const module = `
      def map(line, ctx):
          ctx.write({"n": int(line) if line.isdigit() else line})`;
    expect(await failureOf(module, { output, reduce: { tasks: 0 } })).toMatch(
      /"three" does not fit.*offset 4/s,
    );
  });

  it.each([
    ["ctx.emit({}, 1)", "a dict cannot be a key"],
    ["ctx.emit(float('nan'))", "NaN cannot be a key"],
    ["ctx.emit(1, {1, 2})", "type set cannot be a value. It has no order"],
    ["ctx.emit(1, {1: 2})", "names in a dict must be str"],
    ["x = []; x.append(x); ctx.emit(1, x)", "contains itself"],
    ["ctx.write(1)", "only the last stage can write"],
    ["list(ctx.read('other'))", 'needs "other" in the step'],
    ["ctx.count('n', float('inf'))", "must be a finite number"],
    ["__import__('sys').exit(3)", "SystemExit: 3"],
    [
      "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(ctx.emit, 1).exception()",
      "in another thread",
    ],
    [
      "p = __import__('multiprocessing').get_context('fork').Process(target=ctx.emit, args=(1,)); p.start(); p.join()",
      "or process",
    ],
    ["return (ctx.emit(word) for word in line)", "returned a generator"],
    [
      "ctx.shared('all', lambda: set(__import__('enum').Enum('Kind', 'a', module=__name__)))",
      "cannot be searched for a Kind",
    ],
  ])("is raised by %s", async (statement, message) => {
    expect(await failureOf(`\ndef map(line, ctx):\n    ${statement}`)).toContain(message);
  });

  it.each([
    ["raises", "raise KeyError('lost')", /KeyError: 'lost'.*in combine/s],
    ["returns nothing", "pass", /combine returned None/],
  ])("fails the task if combine %s, though map catches it", async (_, body, message) => {
    const module = `
      def map(line, ctx):
          try:
              ctx.emit("key", 1)
          except Exception:
              pass

      def combine(a, b):
          ${body}`;
    expect(await failureOf(module, {}, { files: { in: "a\nb\n" } })).toMatch(message);
  });

  it("fails the task if a thread adds to a total", async () => {
    const module = `
      import threading

      def map(line, ctx):
          ctx.emit("key", 1)
          thread = threading.Thread(target=ctx.emit, args=("key", 1))
          thread.start()
          thread.join()

      def combine(a, b):
          return a + b`;
    expect(await failureOf(module)).toContain("in another thread");
  });

  it("fails the task if partition raises, though map catches it", async () => {
    const module = `
      def map(line, ctx):
          try:
              ctx.emit(line)
          except ValueError:
              pass

      def partition(key, reducers):
          return int(key) % reducers`;
    expect(await failureOf(module, { reduce: { tasks: 2 } })).toMatch(/ValueError.*in partition/s);
  });

  it("under maxBadRecords costs its record, which is saved, and all that it emitted", async () => {
    const module = `
      def map(line, ctx):
          ctx.emit(line)
          int(line)`;
    const { out, counters } = await succeedInPython(module, { map: { maxBadRecords: 1 } }, { files });
    const history = out.sub("_history");
    const saved = history.sub(history.names()[0]).sub("bad-records");
    expect([out.lines(), counters["Bad records skipped"]]).toEqual([["1", "2", "4"], 1]);
    expect(JSON.parse(saved.text(saved.names()[0]))).toMatchObject({ offset: 4, line: 3, record: "three" });
  });
});

describe.concurrent("a crash in native code", () => {
  const crashing = (condition) => `
    import ctypes

    def map(line, ctx):
        if ${condition}:
            ctypes.string_at(0)
        ctx.emit(line)`;

  it("costs one attempt", async () => {
    const { out, stderr } = await succeedInPython(crashing("ctx.task.attempt == 0"), {}, { files });
    expect(out.lines()).toEqual(["1", "2", "4", "three"]);
    expect(stderr).toMatch(/job.py", line 5 in map/);
  });

  it("is named, with the records that may have caused it", async () => {
    expect(await failureOf(crashing("line == '1'"))).toMatch(/Python crashed with SIGSEGV.*offset 0/s);
  });
});

it("ends a call that hangs, and lets slow ones go on", async () => {
  const module = `
    import time

    def map(line, ctx):
        time.sleep(1000 if ctx.task.attempt == 0 else 0.02)`;
  const spec = { map: { progressTimeoutSeconds: 2, maxAttempts: 2 } };
  const { counters } = await succeedInPython(module, spec, { files: { in: "a\n".repeat(200) } });
  expect(counters["Failed map tasks"]).toBe(1);
});

describe.concurrent("a module that cannot run is named at once", () => {
  it.each([
    ["def map(line, ctx)\n    pass", /does not compile: expected ':'\n +at job.py:1: def map\(line, ctx\)/],
    ["import absent_package", /No module named 'absent_package'.*line 1.*module.requirements/s],
    ["def mapper(line, ctx): pass", /job.py has none of map, .* It has mapper/],
    ["def map(line, ctx): yield line", /map is a generator/],
    ["async def combine(a, b): pass", /combine cannot be async/],
  ])("%s", async (source, message) => {
    expect(await failureOf(`\n${source}`, { map: {} })).toMatch(message);
  });

  it("for a step without a class", async () => {
    const steps = [{ name: "first" }, { name: "second" }];
    expect(await failureOf("\nclass first: pass", { steps })).toContain(
      "The step second needs a class of its name",
    );
  });

  it("for Python that is given as JavaScript", async () => {
    const { stderr } = await runJob({ module: "def map(line, ctx):\n    pass" }, { files });
    expect(stderr).toContain("looks like Python. If it is Python, set module.language");
  });

  it("where there is no python3", async () => {
    const env = { PATH: Folder.temporary().path };
    expect(await failureOf("\ndef map(line, ctx): pass", {}, { env })).toMatch(
      /Python 3.10 or later, and there is no python3/,
    );
  });

  it("where python3 is too old", async () => {
    const old = dedent(`
      import sys
      sys.version_info, sys.version = (3, 8, 10), "3.8.10 (default)"`);
    const env = { PYTHONPATH: Folder.temporary().write({ "sitecustomize.py": old }).path };
    expect(await failureOf("\ndef map(line, ctx): pass", {}, { env })).toContain(
      "the worker's python3 is 3.8.10",
    );
  });
});

it("warns of a function whose name is a slip, and takes no import for a reducer", async () => {
  const module = `
    from functools import reduce

    def map(line, ctx):
        ctx.emit(line, 1)

    def combiner(a, b):
        return a + b`;
  const { stderr, out } = await succeedInPython(module, {}, { files: { in: "a\na\n" } });
  expect(stderr).toContain("has combiner, which the job does not call. Did you mean combine?");
  expect(out.lines()).toEqual(["a\t1", "a\t1"]);
});
