/** A job of steps is defined as the chain of single jobs that pass `records` files along. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { prose } from "../harness/words.ts";

const CASES = Number(process.env.CASES ?? 8);

/** All that `reduce` and `combine` make depends on the order and the types of what they get. */
const HELPERS = `
  const textOf = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? part + "n" : part));
  const hashOf = (value) => [...textOf(value)].reduce((hash, c) => (31 * hash + c.charCodeAt(0)) % 1000003, 7);`;
const MAPS = {
  none: "",
  numbers: "map: (record, ctx) => ctx.emit(hashOf(record) % 9, ctx.input.name),",
  tuples: "map: (record, ctx) => ctx.emit([hashOf(record) % 3, 'é' + (hashOf(record) % 5)], 2n ** 70n),",
  twice:
    "map(record, ctx) { for (const key of ['a', hashOf(record) % 4]) ctx.emit(key, { of: hashOf(record) }); },",
  few: "map(record, ctx) { if (hashOf(record) % 40 === 0) ctx.emit(null, Uint8Array.of(hashOf(record))); },",
};
const REDUCES = {
  none: "",
  pairs: "reduce: (key, values, ctx) => ctx.emit(key, hashOf([...values])),",
  rows: "reduce: (key, values, ctx) => ctx.write({ key, all: hashOf([...values]) }),",
  both: "reduce(key, values, ctx) { for (const value of values) ctx.emit(hashOf([value]) % 50, key); ctx.write([key]); },",
};

const stepArbitrary = fc.record({
  map: fc.constantFrom(...Object.keys(MAPS)),
  reduce: fc.constantFrom(...Object.keys(REDUCES)),
  tasks: fc.integer({ min: 0, max: 3 }),
  sort: fc.constantFrom(undefined, undefined, { order: ["desc"] }),
  alsoReads: fc.option(fc.nat(), { freq: 2 }),
  rounds: fc.constantFrom(1, 1, 2, 3),
});

function shapeOf({ map, reduce, tasks, sort, alsoReads, rounds }, index: number) {
  const earlier = ["text", ...Array.from({ length: index }, (_, i) => `s${i}`)];
  const extra = alsoReads === null ? [] : [earlier[alsoReads % earlier.length]];
  return {
    name: `s${index}`,
    code: `{ ${MAPS[map]} ${tasks === 0 ? "" : REDUCES[reduce]} }`,
    from: [...new Set([earlier[index], ...extra])],
    settings: { reduce: { tasks }, sort: tasks === 0 ? undefined : sort },
    rounds,
  };
}

const TEXT = { name: "text", path: "in" };
const outputAt = (path: string) => ({ path, format: "records" });

async function asSteps(steps, folder: Folder, tasksPerPod: number) {
  const spec = {
    input: [TEXT],
    output: outputAt("whole"),
    module: HELPERS + steps.map(({ name, code }) => `export const ${name} = ${code};`).join("\n"),
    map: { tasksPerPod },
    reduce: { tasksPerPod },
    steps: steps.map(({ name, from, settings, rounds }) => ({
      name,
      from,
      ...settings,
      repeat: rounds > 1 ? { maxRounds: rounds } : undefined,
    })),
  };
  await succeed(spec, { folder });
  return "whole";
}

async function asChain(steps, folder: Folder) {
  const sources = { text: TEXT };
  let path = "";
  for (const { name, code, from, settings, rounds } of steps) {
    const input = from.map((source) => sources[source]);
    const names = ["map", "reduce"].filter((role) => new RegExp(`\\b${role}[:(]`).test(code));
    const module = names.length === 0 ? undefined : `${HELPERS} export const { ${names} } = ${code};`;
    for (let round = 0; round < rounds; round++) {
      path = `${name}-${round}`;
      await succeed({ input, output: outputAt(path), module, ...settings }, { folder });
      input[0] = { ...outputAt(path), name: from[0] };
    }
    sources[name] = { ...outputAt(path), name };
  }
  return path;
}

const DESCRIBE = `
  import { inspect } from "node:util";
  export const map = (record, ctx) => ctx.write(inspect(record, { depth: 99, breakLength: Infinity, compact: true }));`;

async function recordsAt(folder: Folder, path: string) {
  const { out } = await succeed(
    { input: [outputAt(path)], module: DESCRIBE, reduce: { tasks: 0 } },
    { folder },
  );
  return out.lines();
}

it("random jobs of steps give the records of chains of jobs", { timeout: CASES * 60_000 }, async () => {
  let withRecords = 0;
  const jobs = fc.array(stepArbitrary, { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(jobs, fc.integer({ min: 1, max: 2 }), async (choices, tasksPerPod) => {
    const steps = choices.map(shapeOf);
    const files = { "in/a": prose(1, 60), "in/b": prose(2, 40) };
    const [whole, chain] = [Folder.temporary(files), Folder.temporary(files)];
    const paths = await Promise.all([asSteps(steps, whole, tasksPerPod), asChain(steps, chain)]);
    const [actual, expected] = await Promise.all([recordsAt(whole, paths[0]), recordsAt(chain, paths[1])]);
    expect(actual).toEqual(expected);
    // Without reducers the parts follow the splits, and a single job packs small files into one.
    if (choices.at(-1).tasks > 0)
      expect(whole.sub(paths[0]).parts("latin1")).toEqual(chain.sub(paths[1]).parts("latin1"));
    withRecords += Number(expected.length > 0);
  });
  await fc.assert(property, { numRuns: CASES, endOnFailure: true });
  expect(withRecords).toBeGreaterThan(CASES / 2);
});
