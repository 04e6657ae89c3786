import { expect, it } from "vitest";
import { specSchema } from "../spec.ts";
import { dataflowOf, sourcesInRound } from "./dataflow.ts";

const input = [{ name: "x" }, { name: "y" }];
const namesOf = (sources) => sources.map(({ name }) => name);
const a = (fields) => ({ name: "a", ...fields });
const b = (fields) => ({ name: "b", ...fields });
const repeat = (fields) => ({ repeat: { maxRounds: 2, ...fields } });

it("reads the step before, or at first all inputs less what is broadcast", () => {
  const flows = dataflowOf({ input, steps: [a({ broadcast: ["y"] }), b()] });
  expect(flows.map(({ from }) => namesOf(from))).toEqual([["x"], ["a"]]);
});

it("gives all steps of a loop that loop, which replaces the first thing that it reads", () => {
  const flows = dataflowOf({ input, steps: [a(), b(repeat({ since: "a" })), { name: "c" }] });
  const loop = { first: 0, last: 1, above: 0, replaces: { name: "x" } };
  expect(flows.map((flow) => flow.loop)).toMatchObject([loop, loop, undefined]);
});

it("lets the loop's result stand in once for all inputs of one name, from the second round on", () => {
  const [{ from, loop }] = dataflowOf({ input: [...input, { name: "x" }], steps: [a(repeat())] });
  expect(namesOf(sourcesInRound(from, loop, 0))).toEqual(["x", "y", "x"]);
  expect(sourcesInRound(from, loop, 1)).toEqual([
    { kind: "step", index: 0, name: "x" },
    { kind: "input", index: 1, name: "y" },
  ]);
});

function refusalsOf(steps, inputs = input) {
  const spec = { input: inputs.map((entry) => ({ ...entry, path: "/in" })), output: { path: "/out" }, steps };
  return specSchema.safeParse(spec).error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
}

it.each([
  ['steps.1.name: "a" is already the name', [a(), a()]],
  ['steps.0.name: "x" is already the name', [{ name: "x" }]],
  ['steps.0.from.2: "x" is named twice', [a({ from: ["x", "y", "x"] })]],
  ['steps.1.from.0: no input or earlier step is named "z". Name one of x, y, a.', [a(), b({ from: ["z"] })]],
  ['steps.0.broadcast.0: no input or earlier step is named "z"', [a({ broadcast: ["z"] })]],
  ['steps.0.from.0: the step "b" has not run by then', [a({ from: ["b"] }), b()]],
  ['steps.0.from.0: the step "a" has not run by then', [a({ from: ["a"] })]],
  ["steps.1.from: is required, since the step b broadcasts all", [a(), b({ broadcast: ["a"] })]],
  ['steps.0.repeat.since: "z" is neither this step nor an earlier one', [a(repeat({ since: "z" }))]],
  ['steps.0.repeat.since: "b" is neither this step nor an earlier one', [a(repeat({ since: "b" })), b()]],
  [
    "steps.1.repeat.since: this loop overlaps the one that ends in the step a",
    [a(repeat()), b(repeat({ since: "a" }))],
  ],
  ["steps.0.repeat.above: needs while", [a(repeat({ above: 1 }))]],
  ['steps.1.repeat.replaces: "a" must come before the loop', [a(), b(repeat({ since: "a", replaces: "a" }))]],
  ['steps.1.repeat.replaces: "x" must come before the loop, and be in', [a(), b(repeat({ replaces: "x" }))]],
  ['input.1: no step reads the input "y"', [a({ from: ["x"] })]],
])("refuses with %s", (refusal, steps) => {
  expect(refusalsOf(steps)).toEqual([expect.stringContaining(refusal)]);
});

it("refuses to do without an input's name where it takes one", () => {
  expect(refusalsOf([a({ from: ["x"] })], [{}])).toEqual([expect.stringContaining("Give the input a name.")]);
  expect(refusalsOf([a({ from: ["x"] })], [{ name: "x" }, {}])).toEqual([
    expect.stringContaining("input.1: no step reads this input, which has no name"),
  ]);
});
