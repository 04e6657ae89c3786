/** The jobs whose growth is measured. */
import { statSync } from "node:fs";
import { GIB, MIB } from "../../api/limits.ts";
import { ours } from "../contenders.ts";
import type { Inputs } from "../inputs.ts";
import { moduleOf } from "../work.ts";
import { linesOf, textOf, totalSort, wordCount } from "../works.ts";
import { gzipOfZeros, longLine, longLineInGzip, tinyFiles, unclosedQuote } from "./inputs.ts";
import type { GrowthCase, MemoryBound, SizedJob } from "./jobs.ts";
import type { Bucket } from "./minio.ts";

const MB = 1e6;
const GB = 1e9;
/** What a worker requests by default. */
const WORKER: MemoryBound = { of: "workerBytes", boundBytes: 512 * MIB };

export function volumeCases(inputs: Inputs): GrowthCase[] {
  return [
    {
      title: "Total sort, 1 and 10 GB",
      size: 10 * GB,
      memory: [WORKER],
      jobOf: async (bytes) => {
        const path = await linesOf(inputs, "random", bytes / GB);
        return { job: totalSort(path), check: `test $(cat part-* | wc -c) = ${statSync(path).size}` };
      },
    },
    {
      title: "Word count, 0.5 and 5 GB",
      size: 5 * GB,
      memory: [WORKER],
      jobOf: async (bytes) => {
        const path = await textOf(inputs, bytes / (500 * MB));
        const total = `cat part-* | awk '{ sum += $2 } END { printf "%.0f", sum }'`;
        return { job: wordCount(path), check: `test $(${total}) = $(tr ' ' '\\n' < '${path}' | wc -l)` };
      },
    },
  ];
}

export function recordCases(inputs: Inputs, bucket: Bucket): GrowthCase[] {
  const line = (source: string, entryOf: (bytes: number) => Promise<object>): GrowthCase => ({
    title: `One line of 10 and 100 MB, from ${source}`,
    size: 100 * MB,
    memory: [WORKER],
    jobOf: async (bytes) => characterCount(await entryOf(bytes), bytes),
  });
  const zeros = (source: string, entryOf: (path: string) => Promise<object>): GrowthCase => ({
    title: `Refusing a gzip of 0.9 and 9 GB of zeros, from ${source}`,
    size: 9 * GB,
    memory: [WORKER],
    cpuBoundSeconds: 5,
    jobOf: async (bytes) => ({
      // However small the scale, the line must be past the limit.
      job: lineLengths(await entryOf(await gzipOfZeros(inputs, Math.max(bytes, 300 * MB)))),
      refusal: "a line is longer than 256 MiB",
    }),
  });
  const quote = (source: string, entryOf: (path: string) => Promise<object>): GrowthCase => ({
    title: `Naming an unclosed quote in 0.1 and 1 GB of CSV, from ${source}`,
    size: GB,
    memory: [WORKER],
    jobOf: async (bytes) => ({
      job: ours({ input: [{ ...(await entryOf(await unclosedQuote(inputs, bytes))), format: "csv" }] }),
      refusal: "offset 12 (line 3)",
    }),
  });
  const onDisk = async (path: string): Promise<object> => ({ path });
  return [
    line("a file", async (bytes) => onDisk(await longLine(inputs, bytes))),
    line("gzip", async (bytes) => onDisk(await longLineInGzip(inputs, bytes))),
    line("S3", async (bytes) => bucket.upload(await longLine(inputs, bytes))),
    zeros("a file", onDisk),
    zeros("S3", bucket.upload),
    quote("a file", onDisk),
    quote("S3", bucket.upload),
  ];
}

export function appMasterCases(inputs: Inputs): GrowthCase[] {
  const files = (title: string, size: number, boundBytes: number): GrowthCase => ({
    title,
    size,
    memory: [{ of: "appMasterBytes", boundBytes }],
    jobOf: async (count) => characterCount({ path: await tinyFiles(inputs, count) }, count),
  });
  return [
    files("10,000 and 100,000 files", 100_000, 200 * MB),
    files("100,000 and a million files", 1_000_000, GIB),
    {
      title: "200 and 2,000 tasks with 1,000 counters",
      size: 2000,
      memory: [{ of: "appMasterBytes", boundBytes: 200 * MB }, WORKER],
      jobOf: async (count) => ({
        job: ours({
          input: [{ path: await tinyFiles(inputs, count) }],
          module: moduleOf("counters"),
          map: { splitSize: 2 },
          reduce: { tasks: 1 },
        }),
        check: `grep -qF '"counter 999",${count}]' _commits/*`,
      }),
    },
  ];
}

function lineLengths(entry: object): SizedJob["job"] {
  return ours({ input: [entry], module: moduleOf("line-length") });
}

function characterCount(entry: object, expected: number): SizedJob {
  return { job: lineLengths(entry), check: `test $(cut -f 2 part-*) = ${expected}` };
}
