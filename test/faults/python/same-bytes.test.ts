/** Two modules, one in each language, carry out the same random plans. */
import { describe, expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { dedent } from "../../harness/python.ts";
import { Random } from "../../harness/random.ts";

const JAVASCRIPT = `
  const revive = (data) => {
    if (Array.isArray(data)) return data.map(revive);
    if (typeof data !== "object" || data === null) return data;
    if ("hex" in data) return Buffer.from(data.hex, "hex");
    return Object.fromEntries(Object.entries(data).map(([name, field]) => [name, revive(field)]));
  };
  const FOLDS = {
    sum: (a, b) => a + b,
    join: (a, b) => [...a, ...b],
    stats: (a, b) => ({ n: a.n + b.n, sum: a.sum + b.sum }),
  };
  const stepOf = ({ fold, reduces, partitions }, isFirst) => ({
    map(record, ctx) {
      const pair = isFirst ? revive(record) : record;
      ctx.count("records");
      if (pair.value === null && isFirst) ctx.emit(pair.key);
      else ctx.emit(pair.key, pair.value ?? null);
    },
    combine: FOLDS[fold],
    partition: partitions ? (key, reducers) => key.length % reducers : undefined,
    reduce: !reduces ? undefined : (_, values, ctx) => {
      let count = 0;
      for (const value of values) {
        ctx.emit(ctx.key, value ?? null);
        if (++count === reduces) break;
      }
    },
  });
  export const first = stepOf(PLAN[0], true);
  export const second = stepOf(PLAN[1], false);`;

const PYTHON = dedent(`
  def revive(data):
      if isinstance(data, list):
          return [revive(element) for element in data]
      if not isinstance(data, dict):
          return data
      return bytes.fromhex(data["hex"]) if "hex" in data else {name: revive(field) for name, field in data.items()}

  FOLDS = {
      "sum": lambda self, a, b: a + b,
      "join": lambda self, a, b: a + b,
      "stats": lambda self, a, b: {"n": a["n"] + b["n"], "sum": a["sum"] + b["sum"]},
  }

  def step_of(plan, is_first):
      class Step:
          def map(self, record, ctx):
              pair = revive(record) if is_first else record
              ctx.count("records")
              if pair["value"] is None and is_first:
                  ctx.emit(pair["key"])
              else:
                  ctx.emit(pair["key"], pair["value"])

          def reduce(self, _, values, ctx):
              for count, value in enumerate(values, 1):
                  ctx.emit(ctx.key, value)
                  if count == plan["reduces"]:
                      break

      Step.combine = FOLDS.get(plan["fold"])
      Step.partition = (lambda self, key, reducers: len(key) % reducers) if plan["partitions"] else None
      if not plan["reduces"]:
          del Step.reduce
      return Step

  first, second = step_of(PLAN[0], True), step_of(PLAN[1], False)`);

const SCALARS = [
  '""',
  '"a"',
  '"é😀"',
  '"\\u0000\\n"',
  "0",
  "-7",
  "2.5",
  "2.0",
  "4294967296",
  "9007199254740993",
  "true",
  "false",
  "null",
  '{"hex":"00ff"}',
];

/** These cross as bytes, without becoming strings. */
const LONG_TEXTS = ["plain é", '\\n\\u00e9\\ud83d\\ude00\\"', "\\ude00"].map(
  (end) => `"${"long ".repeat(30)}${end}"`,
);

function jobOf(seed) {
  const random = new Random(seed);
  const chance = (share) => random.next() < share;
  const few = (make) => Array.from({ length: random.between(0, 4) }, make);
  const anyValue = (depth = 0) => {
    if (depth === 2 || chance(0.5))
      return random.pick([...SCALARS, '"half \\ud83d"', "-0.0", "1e300", ...LONG_TEXTS]);
    if (chance(0.5)) return `[${few(() => anyValue(depth + 1))}]`;
    return `{${few(() => `"${random.pick(["b", "a", "7", "__proto__"])}":${anyValue(depth + 1)}`)}}`;
  };
  const number = () => random.pick(["1", "-3", "0.1", "2.0", "0.7"]);
  const fold = ["sum", "join", "stats", "", ""][seed % 5];
  const value =
    { sum: number, join: () => `[${anyValue(1)}]`, stats: () => `{"n":1,"sum":${number()}}` }[fold] ??
    anyValue;
  const hasArrayKeys = chance(0.5);
  const key = () =>
    hasArrayKeys ? `[${random.pick(SCALARS)},${random.between(0, 3)}]` : random.pick(SCALARS);
  const sortOf = () => (hasArrayKeys && chance(0.6) ? { groupBy: 1, order: ["asc", "desc"] } : undefined);
  const plan = [0, 1].map(() => ({
    fold: chance(0.8) ? fold : "",
    reduces: random.pick([0, 2, 1000]),
    partitions: Number(hasArrayKeys && chance(0.3)),
  }));
  const steps = ["first", "second"].map((name, place) => ({
    name,
    sort: !plan[place].partitions && chance(0.2) ? { total: true } : sortOf(),
    reduce: { tasks: random.between(1, 4) },
  }));
  const spec = {
    input: [{ path: "in", format: "jsonl" }],
    output: { path: "out", format: ["jsonl", "records", "text", "csv"][seed % 4] },
    map: { splitSize: "16Ki" },
    steps,
  };
  const lines = Array.from({ length: 1500 }, () => `{"key":${key()},"value":${value()}}\n`);
  return { plan: JSON.stringify(plan), spec, files: { in: lines.join("") } };
}

describe.concurrent("the same random job gives the same bytes in both languages", () => {
  it.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 14])("with the seed %i", async (seed) => {
    const { plan, spec, files } = jobOf(seed);
    const inJavaScript = `const PLAN = ${plan};${JAVASCRIPT}`;
    const inPython = `PLAN = ${plan}\n${PYTHON}`;
    const [first, second] = spec.steps;
    const mixed = `${inPython}\nstep = second()\nmap, combine, partition, reduce = (getattr(step, name, None) for name in ("map", "combine", "partition", "reduce"))`;
    const specs = [
      { ...spec, module: inJavaScript },
      { ...spec, module: { inline: inPython, language: "python" } },
      {
        ...spec,
        module: inJavaScript,
        steps: [first, { ...second, module: { inline: mixed, language: "python" } }],
      },
    ];
    const results = [];
    for (const each of specs.slice(0, seed % 3 === 0 ? 3 : 2)) {
      const { out, counters } = await succeed(each, { files });
      const parts = out.names().filter((name) => name.startsWith("part"));
      results.push({
        records: counters.records,
        parts: parts.map((name) => out.bytes(name).toString("latin1")),
      });
    }
    expect(results[0].records).toBeGreaterThan(1500);
    for (const other of results.slice(1)) expect(other).toEqual(results[0]);
  });
});
