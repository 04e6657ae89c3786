/** What is measured. `scale` 1 gives the sizes that the titles name. */

import { NEARLY_SAME_NUMBERS, SAME_LINES_IN_ORDER } from "./agreement.ts";
import {
  CORES,
  type Contender,
  duckDb,
  gnuSort,
  hadoop,
  ours,
  spark,
  sparkPageRank,
  streaming,
} from "./contenders.ts";
import { customers, edges, type Inputs, type KeyShape, orders, randomLines, zipfText } from "./inputs.ts";
import { PYTHON_WORKS } from "./python-works.ts";
import { TABLE_WORKS } from "./table-works.ts";
import { moduleOf, type Work } from "./work.ts";

const MB = 1e6;
const PAGERANK_ROUNDS = 20;

export const WORKS: Record<string, Work> = {
  "word-count": {
    title: "Word count, 500 MB",
    contenders: async (inputs, scale) => {
      const text = await textOf(inputs, scale);
      return [
        wordCount(text),
        hadoop("word-count", [text]),
        spark("word-count", text),
        duckDb("word-count", [text]),
      ];
    },
  },
  sort: {
    title: "Total sort, 1 GB",
    agreement: SAME_LINES_IN_ORDER,
    contenders: async (inputs, scale) => {
      const lines = await linesOf(inputs, "random", scale);
      const variant = async (shape: KeyShape, name: string): Promise<Contender[]> => {
        const input = await linesOf(inputs, shape, scale);
        return [
          { ...totalSort(input), name, answer: shape },
          { ...gnuSort(input), answer: shape, isReference: true },
        ];
      };
      return [
        ...[
          totalSort(lines),
          gnuSort(lines),
          hadoop("sort", [lines]),
          spark("sort", lines),
          duckDb("sort", [lines]),
        ],
        ...(await variant("shared-prefix", "mapreduce, keys share 40 bytes")),
        ...(await variant("hot-key", "mapreduce, one key on half")),
      ];
    },
  },
  "group-by": {
    title: "Group-by, 500 MB of JSON Lines",
    contenders: async (inputs, scale) => {
      const [, path] = await tablesOf(inputs, scale);
      const spec = { input: [{ path, format: "jsonl" }], module: moduleOf("group-by") };
      return [ours(spec), hadoop("group-by", [path]), duckDb("group-by", [path])];
    },
  },
  join: {
    title: "Join, 500 MB with a million rows",
    contenders: async (inputs, scale) => {
      const tables = await tablesOf(inputs, scale);
      return [tableJoin(tables), hadoop("join", tables), duckDb("join", tables)];
    },
  },
  ...TABLE_WORKS,
  pagerank: {
    title: `PageRank, ${PAGERANK_ROUNDS} rounds on 5 million edges`,
    agreement: NEARLY_SAME_NUMBERS,
    hasSteps: true,
    contenders: async (inputs, scale) => {
      const count = Math.ceil(5e6 * scale);
      const path = await inputs.file(`edges-${count}`, () => edges(count), Number.POSITIVE_INFINITY);
      const repeat = { maxRounds: PAGERANK_ROUNDS };
      const ranks = { name: "ranks", reduce: { tasks: 0 } };
      const rank = {
        name: "rank",
        from: ["links"],
        broadcast: ["ranks"],
        repeat: { ...repeat, replaces: "ranks" },
      };
      // As in Spark, the partitions are chosen by hand.
      const partitions = { map: { splitSize: "64Mi" }, reduce: { tasks: CORES } };
      const job = (module: string, ...steps: object[]): Contender =>
        ours({
          input: [{ path }],
          ...partitions,
          module: moduleOf(module),
          steps: [{ name: "links" }, ...steps],
        });
      return [
        job("pagerank", ranks, rank),
        {
          ...job("pagerank-shuffled", { name: "rank", repeat }, ranks),
          name: "mapreduce, links in the shuffle",
        },
        sparkPageRank("RDDs", PAGERANK_ROUNDS, path),
        sparkPageRank("DataFrames", PAGERANK_ROUNDS, path),
      ];
    },
  },
  python: {
    title: "Word count in Python, 100 MB",
    runsCommands: true,
    contenders: async (inputs, scale) => streaming(await inputs.file("text", zipfText, 100 * MB * scale)),
  },
  ...PYTHON_WORKS,
  small: {
    title: "Word count, 1 MB",
    contenders: async (inputs) => {
      const text = await inputs.file("text", zipfText, MB);
      return [wordCount(text), hadoop("word-count", [text], 1)];
    },
  },
  "many-files": {
    title: "Word count, 200 MB",
    contenders: async (inputs, scale) => [
      wordCount(await inputs.file("text", zipfText, 200 * MB * scale)),
      {
        ...wordCount(await inputs.files("text", zipfText, 200 * MB * scale, 10_000)),
        name: "mapreduce, in files of 10 kB",
      },
    ],
  },
};

export function wordCount(path: string): Contender {
  return ours({ input: [{ path }], module: moduleOf("word-count") });
}

export function totalSort(path: string, more: object = {}): Contender {
  return ours({ input: [{ path }], sort: { total: true }, ...more });
}

export function tableJoin(tables: readonly string[], more: object = {}): Contender {
  const input = ["customers", "orders"].map((name, i) => ({ name, path: tables[i], format: "jsonl" }));
  return ours({ input, module: moduleOf("join"), ...more });
}

export function textOf(inputs: Inputs, scale: number): Promise<string> {
  return inputs.file("text", zipfText, 500 * MB * scale);
}

export function linesOf(inputs: Inputs, shape: KeyShape, scale: number): Promise<string> {
  return inputs.file(shape, () => randomLines(shape), 1000 * MB * scale);
}

export async function tablesOf(inputs: Inputs, scale: number): Promise<[customers: string, orders: string]> {
  const keys = Math.ceil(1e6 * scale);
  return [
    await inputs.file(`customers-${keys}`, () => customers(keys), Number.POSITIVE_INFINITY),
    await inputs.file("orders", () => orders(keys), 500 * MB * scale),
  ];
}
