/** How each program is asked to do a job. All get the same cores, and write `part-*` files into a new folder. */
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { API_VERSION, KIND } from "../api/names.ts";

export const TOOLS = process.env.BENCH_TOOLS ?? "/var/tmp/mapreduce-bench-tools";
export const US = "mapreduce";
export const CORES = availableParallelism();
export const PYTHON = join(TOOLS, "python/bin/python");
export const ENTRY_FILE = resolve("dist/mapreduce.mjs");
const ENTRY = [process.execPath, ENTRY_FILE];

export interface Contender {
  name: string;
  /** Whether it has to be installed. */
  isPeer?: boolean;
  /** Contenders with the same one must give the same output. */
  answer?: string;
  /** It runs once, for its output alone. */
  isReference?: boolean;
  command(output: string): string[];
}

export type PeerJob = "word-count" | "sort" | "group-by" | "join";

export function ours(spec: { output?: object; [field: string]: unknown }): Contender {
  const command = (output: string): string[] => {
    const manifest = {
      apiVersion: API_VERSION,
      kind: KIND,
      spec: { ...spec, output: { ...spec.output, path: output } },
    };
    writeFileSync(`${output}.json`, JSON.stringify(manifest));
    return [...ENTRY, "run", `${output}.json`];
  };
  return { name: US, command };
}

export function gnuSort(input: string): Contender {
  const script = `mkdir "$1" && LC_ALL=C exec sort --parallel=${CORES} -S 512M -o "$1/part-0" "$0"`;
  return { name: "GNU sort", command: (output) => ["sh", "-c", script, input, output] };
}

export function hadoop(job: PeerJob, inputs: string[], reducers: number = CORES): Contender {
  const command = (output: string): string[] => [
    ...inHadoop("HadoopJobs", output, reducers),
    job,
    output,
    ...inputs,
  ];
  return { name: "Hadoop", isPeer: true, command };
}

export function spark(job: PeerJob, input: string): Contender {
  const command = (output: string): string[] => [
    PYTHON,
    "bench/peers/spark_jobs.py",
    String(CORES),
    job,
    output,
    input,
  ];
  return { name: "Spark", isPeer: true, command };
}

export function sparkPageRank(api: "RDDs" | "DataFrames", rounds: number, input: string): Contender {
  const command = (output: string): string[] => [
    "env",
    // The RDDs' worker processes would otherwise run in the `python3` on the PATH.
    `PYSPARK_PYTHON=${PYTHON}`,
    PYTHON,
    "bench/peers/spark_pagerank.py",
    String(CORES),
    api.toLowerCase(),
    String(rounds),
    output,
    input,
  ];
  return { name: `Spark ${api}`, isPeer: true, command };
}

export function duckDb(job: PeerJob, inputs: string[]): Contender {
  const command = (output: string): string[] => [
    PYTHON,
    "bench/peers/duckdb_jobs.py",
    String(CORES),
    job,
    output,
    ...inputs,
  ];
  return { name: "DuckDB", isPeer: true, command };
}

/** We and Hadoop get the same arguments. */
export function streaming(input: string): Contender[] {
  const words = `python3 ${resolve("examples/python/words.py")}`;
  const total = `python3 ${resolve("examples/python/total.py")}`;
  const job = ["-input", input, "-mapper", words, "-combiner", total, "-reducer", total];
  const main = "org.apache.hadoop.streaming.HadoopStreaming";
  return [
    {
      name: US,
      command: (output) => [
        ...ENTRY,
        "streaming",
        "-numReduceTasks",
        String(CORES),
        ...job,
        "-output",
        output,
      ],
    },
    {
      name: "Hadoop",
      isPeer: true,
      command: (output) => [...inHadoop(main, output, CORES), ...job, "-output", output],
    },
  ];
}

function inHadoop(mainClass: string, output: string, reducers: number): string[] {
  const properties = {
    "hadoop.tmp.dir": `${output}.scratch`,
    "mapreduce.local.map.tasks.maximum": CORES,
    "mapreduce.local.reduce.tasks.maximum": CORES,
    "mapreduce.job.reduces": reducers,
    // With the default of 100, a split of 32 MB would spill twice.
    "mapreduce.task.io.sort.mb": reducers > 1 ? 256 : 100,
    // By default it would look for the job's end only every 5 s.
    "mapreduce.client.completion.pollinterval": 50,
    "mapreduce.client.progressmonitor.pollinterval": 50,
  };
  const defines = Object.entries(properties).flatMap(([name, value]) => ["-D", `${name}=${value}`]);
  const classPath = [join(TOOLS, "classes"), join(TOOLS, "hadoop/*")].join(":");
  return ["java", "-Xmx3g", "-XX:+UseParallelGC", "-cp", classPath, mainClass, ...defines];
}
