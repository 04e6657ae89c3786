import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Folder } from "../../test/harness/folder.ts";
import { anyKey, compareKeys, hadoopPartition, mapReduce } from "../../test/harness/model.ts";
import { Collector } from "./collector.ts";
import { zeroCounts } from "./counts.ts";
import { UnbatchedRecords } from "./encoding/batch.ts";
import { Block } from "./encoding/block.ts";
import { forgetLayouts } from "./encoding/layouts.ts";
import { Groups } from "./groups.ts";
import { withoutDefinitions } from "./layout-records.ts";
import { FoldedRecords } from "./merge/folded-records.ts";
import { MergePasses } from "./merge/merge-passes.ts";
import { findSegment } from "./output-index.ts";
import { ProgressMeter } from "./progress.ts";

const folder = Folder.temporary();
const workspace = () => ({ folder: folder.path, counts: zeroCounts(), progress: new ProgressMeter() });

function runMap(pairs, map, { bufferBytes = 1024, reducers = 1, fold, partition }) {
  const collector = new Collector(
    { memory: Block.arena(bufferBytes), reducers, fold, partition },
    workspace(),
  );
  for (const [key, value] of pairs) collector.emit(key, value);
  return collector.finish(folder.at(`map-${map}`));
}

function readGroups(segments, { bufferBytes = 1024, fold }) {
  const passes = new MergePasses(Block.arena(bufferBytes), workspace());
  // A reducer runs in another process than the maps.
  forgetLayouts();
  const merged = new UnbatchedRecords(withoutDefinitions(passes.merge(segments)));
  const groups = new Groups(fold ? new FoldedRecords(merged, fold, workspace()) : merged, workspace());
  const result = [];
  for (let first = groups.nextGroup(); first; first = groups.nextGroup()) {
    const group = [first.key(), []];
    for (let record = groups.nextRecord(); record; record = groups.nextRecord())
      group[1].push(record.value());
    result.push(group);
  }
  passes.close();
  return result;
}

/** Each split goes through a map's side of the engine, and each partition through a reducer's. */
function shuffle(splits, options) {
  const { reducers = 1 } = options;
  const files = splits.map((pairs, map) => {
    runMap(pairs, map, options);
    return openSync(folder.at(`map-${map}`), "r");
  });
  const segmentsOf = (partition) => files.map((fd) => findSegment(fd, reducers, partition));
  try {
    return Array.from({ length: reducers }, (_, partition) => readGroups(segmentsOf(partition), options));
  } finally {
    files.forEach(closeSync);
  }
}

function model(splits, { reducers = 1, fold, partition = hadoopPartition }) {
  const reduce = (key, values) => [[key, fold ? [values.reduce(fold)] : values]];
  const place = (key) => (reducers === 1 ? 0 : partition(key, reducers));
  return mapReduce(splits.flat(), (pair) => [pair], reduce, place, reducers);
}

const splitsOf = (key, value) =>
  fc.array(fc.array(fc.tuple(key, value), { maxLength: 300, size: "max" }), { maxLength: 12 });
const bufferBytes = fc.constantFrom(1024, 4096, 1 << 20);
const reducers = fc.integer({ min: 1, max: 5 });
const word = fc.string({ unit: fc.constantFrom("a", "b", "é", "\0"), maxLength: 5 });

const agrees = (splits, options) => {
  const property = fc.property(splits, fc.record(options), (given, chosen) => {
    expect(shuffle(given, chosen)).toEqual(model(given, chosen));
  });
  fc.assert(property, { numRuns: 30 });
};

describe("sort, spill and merge agree with the model", () => {
  it("for keys of every type", () => {
    agrees(splitsOf(anyKey, fc.nat()), { bufferBytes });
  });

  it("for string keys, which go to Hadoop's reducer", () => {
    agrees(splitsOf(word, fc.option(fc.string(), { nil: undefined })), { bufferBytes, reducers });
  });

  it("for keys that share long prefixes", () => {
    const key = fc
      .tuple(fc.constantFrom(0, 3, 40, 130), word)
      .map(([length, end]) => "p".repeat(length) + end);
    agrees(splitsOf(key, fc.nat()), { bufferBytes, reducers });
  });

  it("for records larger than the buffer", () => {
    const text = fc.tuple(word, fc.constantFrom(1, 1, 1, 1, 700)).map(([unit, times]) => unit.repeat(times));
    agrees(splitsOf(text, text), { bufferBytes: fc.constant(1024), reducers });
  });

  it("for objects of a few layouts, of very many, and inside one another", () => {
    const name = fc.oneof(fc.constantFrom("a", "b", "__proto__", "7", 'é\n"'), fc.string());
    const objectOf = (value) =>
      fc.array(fc.tuple(name, value), { maxLength: 3 }).map((entries) => Object.fromEntries(entries));
    const flat = objectOf(fc.oneof(fc.nat(), word, fc.constant(null)));
    const value = fc.oneof(flat, objectOf(fc.oneof(flat, fc.array(flat, { maxLength: 2 }))));
    const splits = fc.array(fc.array(fc.tuple(word, value), { maxLength: 200, size: "max" }), {
      maxLength: 3,
    });
    agrees(splits, { bufferBytes, reducers });
  });

  it("with a partitioner", () => {
    const partition = fc.constant((key, count) => key.length % count);
    agrees(splitsOf(word, fc.nat()), { bufferBytes, reducers, partition });
  });

  it("with a combiner that is not commutative", () => {
    agrees(splitsOf(word, word), { bufferBytes, reducers, fold: fc.constant((a, b) => a + b) });
  });

  it("with a combiner whose values are mostly numbers", () => {
    const value = fc.oneof({ arbitrary: fc.nat(), weight: 200 }, { arbitrary: word, weight: 1 });
    const fold = fc.constantFrom(
      (first) => first,
      (_, last) => last,
      (a, b) => `${a},${b}`,
    );
    agrees(splitsOf(word, value), { bufferBytes, reducers, fold });
  });

  it("with a combiner, for keys of every type and around the table's longest", () => {
    const long = fc.integer({ min: 250, max: 260 }).map((length) => "k".repeat(length));
    const fold = fc.constantFrom(
      (a, b) => a + b,
      (_, last) => last,
    );
    agrees(splitsOf(fc.oneof(word, long, fc.nat(5), fc.tuple(fc.boolean(), word)), fc.nat()), {
      bufferBytes,
      fold,
    });
  });
});

it("keeps the order of values when there are more keys than the combiner's table holds", () => {
  const pairs = Array.from({ length: 150_000 }, (_, i) => [`k${i % 70_000}`, i]);
  const [groups] = shuffle([pairs], { bufferBytes: 1 << 20, fold: (_, last) => last });
  const lastOf = new Map(pairs);
  expect(groups.length).toBe(70_000);
  expect(groups.every(([key, values]) => values[0] === lastOf.get(key))).toBe(true);
  expect(groups.every(([key], i) => i === 0 || compareKeys(groups[i - 1][0], key) < 0)).toBe(true);
});

it("gives the same output the same digest, and another output another", () => {
  const digests = [1, 1, 2].map((value) => runMap([["key", value]], 0, {}));
  expect(digests[0]).toBe(digests[1]);
  expect(digests[0]).not.toBe(digests[2]);
});

it("notices any changed byte of a map's output", () => {
  runMap([["some key", "some value"]], 0, {});
  const clean = folder.bytes("map-0");
  for (let at = 0; at < clean.length; at++) {
    writeFileSync(folder.at("damaged"), clean.with(at, clean[at] ^ 0x10));
    const fd = openSync(folder.at("damaged"), "r");
    const segment = findSegment(fd, 1, 0);
    if (at < clean.length - 24) expect(() => readGroups([segment], {})).toThrow("checksum");
    else expect(segment).toBeUndefined();
    closeSync(fd);
  }
});

it.each([-1, 2, 0.5, "0"])("refuses %o from a partitioner for two reducers", (chosen) => {
  expect(() => runMap([["key", 1]], 0, { reducers: 2, partition: () => chosen })).toThrow("from 0 to 1");
});

describe("a combiner whose total grows", () => {
  const listsOf = (count) => Array.from({ length: count }, (_, i) => ["key", [i]]);

  it.each([
    ["in one spill", 1, 1 << 20],
    ["over many spills", 1, 1024],
    ["over many maps", 256, 1 << 20],
  ])("is given each value a few times, and not once for each later one, %s", (_, maps, bufferBytes) => {
    const pairs = listsOf(8192);
    const perMap = pairs.length / maps;
    const splits = Array.from({ length: maps }, (_, map) => pairs.slice(map * perMap, (map + 1) * perMap));
    let copied = 0;
    const fold = (a, b) => {
      copied += a.length + b.length;
      return a.concat(b);
    };
    expect(shuffle(splits, { bufferBytes, fold })).toEqual([[["key", [pairs.map((_, i) => i)]]]]);
    expect(copied).toBeLessThan(2 * pairs.length * Math.log2(pairs.length));
  });

  it("gets the same brackets however much memory the reducer has", () => {
    const fold = (a, b) => `(${a}${b})`;
    const files = Array.from({ length: 40 }, (_, map) => {
      runMap([["key", "v".repeat(100 + ((map * 37) % 200))]], map, { fold });
      return openSync(folder.at(`map-${map}`), "r");
    });
    const segments = files.map((fd) => findSegment(fd, 1, 0));
    const [small, large] = [1024, 1 << 20].map((bufferBytes) => readGroups(segments, { bufferBytes, fold }));
    files.forEach(closeSync);
    expect(small).toEqual(large);
  });
});

describe("tuples", () => {
  const number = fc.integer({ min: -5, max: 300 });
  const key = fc.constantFrom("a", "b", "c", "k".repeat(300));
  const numbersOf = (value) => Object.values(value);
  // The first number is kept from the left, and the last from the right, so the order shows.
  const ends = (a, b) => [numbersOf(a)[0], numbersOf(b).at(-1)];

  it("are folded in order, whatever forms come between them", () => {
    const pair = fc.tuple(number, number);
    const object = pair.map(([first, last]) => ({ first, last }));
    const rare = fc.oneof(
      pair,
      pair.map(([last, first]) => ({ last, first })),
      pair.map(([first]) => ({ first })),
    );
    const fold = fc.constantFrom(ends, (a, b) => ({ first: ends(a, b)[0], last: ends(a, b)[1] }));
    for (const usual of [pair, object])
      agrees(splitsOf(key, fc.oneof({ arbitrary: usual, weight: 20 }, { arbitrary: rare, weight: 1 })), {
        bufferBytes,
        fold,
      });
  });

  it("are copied when they are emitted, and counted at their encoded size", () => {
    const place = workspace();
    const fold = (a, b) => Object.assign(a, { sum: a.sum + b.sum });
    const collector = new Collector({ memory: Block.arena(4096), reducers: 1, fold }, place);
    const reused = { sum: 0 };
    for (reused.sum = 1; reused.sum <= 3; reused.sum++) collector.emit("k", reused);
    collector.finish(folder.at("reused"));
    const segments = [findSegment(openSync(folder.at("reused"), "r"), 1, 0)];
    expect(readGroups(segments, { fold })).toEqual([["k", [{ sum: 6 }]]]);
    expect(place.counts).toMatchObject({ MAP_OUTPUT_BYTES: 3 * 10, SPILLED_RECORDS: 1 });
  });
});

describe("objects in the shuffle", () => {
  const pairs = Array.from({ length: 1000 }, (_, i) => [
    i % 500,
    { firstField: i, inner: { secondField: "x" } },
  ]);

  it.each([
    ["as they were emitted", undefined],
    ["as they were combined", (a) => ({ ...a })],
  ])("name their fields a few times, and not in each record, %s", (_, fold) => {
    runMap(pairs, 0, { bufferBytes: 1 << 20, fold });
    const output = readFileSync(folder.at("map-0"), "latin1");
    expect(output.match(/firstField|secondField/g).length).toBeLessThan(6);
  });

  it("lose their undefined fields, and keep the order of the others", () => {
    const values = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: undefined, b: 2 }, { a: 1 }, {}];
    const given = [...values, ...values, ...values];
    const [[[, read]]] = shuffle([given.map((value) => ["key", value])], {});
    expect(read.map(Object.entries)).toEqual(JSON.parse(JSON.stringify(given)).map(Object.entries));
  });
});
