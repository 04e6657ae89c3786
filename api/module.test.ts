import { expect, it } from "vitest";
import { typeErrors } from "../test/harness/tsc.ts";

const PRELUDE = `import type { MapContext, Pair, ResultOf, Step, StepAccess } from "mapreduce-operator";
  type Count = Pair<string, number>;
  declare const counts: Step<{ mapOutput: Count }>;
  declare const rows: Step<{ row: { id: number } }>;
  declare function helper(ctx: MapContext): void;
`;

/** Each is the declaration of a step, in which `$` stands for something right, and then for something wrong. */
const CASES = {
  "map-to-reduce": ["Step<{ mapOutput: Count }> = { map: (line, ctx) => ctx.emit(line, $) }", "1", '"1"'],
  key: ["Step<{ mapOutput: Count }> = { map: (line, ctx) => ctx.emit($, 1) }", "line", "7"],
  "no-value": [
    "Step<{ mapOutput: Pair<string, $> }> = { map: (line, ctx) => ctx.emit(line) }",
    "undefined",
    "number",
  ],
  combine: ["Step<{ mapOutput: Count }> = { combine: (a, b) => $ }", "a + b", "String(a + b)"],
  "annotated-reduce": [
    "Step<{ mapOutput: Count }> = { reduce(key: string, values: Iterable<$>) {} }",
    "number",
    "string",
  ],
  "reduce-to-output": [
    "Step<{ output: Count }> = { reduce: (key, values, ctx) => ctx.emit(key, $) }",
    "1",
    "[...values]",
  ],
  "missing-reduce": ["Step<{ mapOutput: Count; output: Pair<string, string> }> = { $ }", "reduce() {}", ""],
  "missing-map": ["Step<{ input: Count; mapOutput: Pair<string, $> }> = {}", "number", "string"],
  "step-to-step": [
    "Step<{ input: ResultOf<typeof counts> }> = { map: ({ value }) => void value.$ }",
    "toFixed",
    "length",
  ],
  "rows-to-step": ["Step<{ input: ResultOf<typeof rows> }> = { map: (row) => void row.$ }", "id", "key"],
  row: ["Step<{ row: { id: number } }> = { map: (line, ctx) => ctx.write({ id: $ }) }", "1", "line"],
  "undeclared-row": [
    "Step<{ mapOutput: Count; $ }> = { reduce: (key, _, ctx) => ctx.write(key) }",
    "row: string",
    "output: Count",
  ],
  "broadcast-name": [
    'Step<{ broadcast: { counts: Count } }> = { setup: (ctx) => void ctx.read("$") }',
    "counts",
    "other",
  ],
  "broadcast-record": [
    'Step<{ broadcast: { c: ResultOf<typeof counts> } }> = { async setup(ctx) { for await (const { key } of ctx.read("c")) key.$; } }',
    "length",
    "toFixed",
  ],
  params: ["Step<{ params: { k: number } }> = { map: (_, ctx) => void ctx.params.$ }", "k", "n"],
  partition: ["Step = { map: (_, ctx) => ctx.emit(ctx.input.partition.day$length ?? 0) }", "?.", "."],
  "misspelt-field": ["Step<{ input: string; $: Count }> = { map() {} }", "output", "ouput"],
  "plain-helper": ["Step<{ mapOutput: Count }> = { map: (_, ctx) => helper($) }", "ctx", "ctx.input"],
  "plain-context": ["(ctx: $) => number = (ctx) => ctx.step.round", "MapContext & StepAccess", "MapContext"],
};

it("ties what each function emits to what the next gets", async () => {
  const files = Object.entries(CASES).flatMap(([name, [template, right, wrong]]) => [
    [`${name}.right.ts`, `${PRELUDE}export const step: ${template.replace("$", right)};`],
    [`${name}.wrong.ts`, `${PRELUDE}export const step: ${template.replace("$", wrong)};`],
  ]);
  const errors = await typeErrors(Object.fromEntries(files), "api/module.ts");
  const refused = new Set(errors.map((line) => line.slice(0, line.indexOf("("))));
  expect(refused, errors.join("\n")).toEqual(new Set(Object.keys(CASES).map((name) => `${name}.wrong.ts`)));
});
