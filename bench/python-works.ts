/** The works whose code is Python for every contender. */
import { delimiter, dirname, resolve } from "node:path";
import { type Agreement, SAME_LINES } from "./agreement.ts";
import { CORES, type Contender, ours, PYTHON } from "./contenders.ts";
import { type Blocks, documents, type Inputs, zipfText } from "./inputs.ts";
import type { Work } from "./work.ts";

type Job = "words" | "filter" | "minhash";

const MB = 1e6;
/** Ray Data and datatrove share out whole files, so one file would leave them one core. */
const FILES = 4 * CORES;

/** The peers' Python comes first. Where they are not installed, the machine's own is found. */
const SAME_PYTHON = ["env", `PATH=${dirname(PYTHON)}${delimiter}${process.env.PATH}`];
/** The peers import the functions that our jobs run. */
const IMPORTS = ["sdk/python", "bench/jobs", "bench/peers", "examples/near-duplicates"].map((path) =>
  resolve(path),
);

/** Not every peer calls its files `part-*`. */
const ALL_PARTS = "cat [!_]*";
const SAME_TEXT: Agreement = { ...SAME_LINES, summary: `${ALL_PARTS} | sort | cksum` };
const SAME_JSON: Agreement = {
  ...SAME_LINES,
  summary: `${ALL_PARTS} | python3 ${resolve("bench/peers/summarize_json.py")}`,
};

export const PYTHON_WORKS: Record<string, Work> = {
  "python-words": {
    title: "Word count in a Python module, 100 MB",
    hasPythonModule: true,
    agreement: SAME_TEXT,
    contenders: async (inputs, scale) => {
      const path = await folderOf(inputs, "text", zipfText, 100 * MB * scale);
      return [
        inPython("bench/jobs/word_count.py", { input: [{ path }] }),
        peer("Spark RDDs", "spark_python.py", "words", path),
        peer("Dask", "dask_python.py", "words", path),
        peer("Ray Data", "ray_python.py", "words", path),
        { ...peer("One plain loop", "plain_loop.py", "words", path), isPeer: false },
      ];
    },
  },
  "python-filter": {
    title: "Filter and rewrite in Python, 1 GB of JSON Lines",
    hasPythonModule: true,
    agreement: SAME_JSON,
    contenders: async (inputs, scale) => {
      const path = await folderOf(inputs, "documents", documents, 1000 * MB * scale);
      return [
        inPython("bench/jobs/clean_documents.py", {
          input: [{ path, format: "jsonl" }],
          output: { format: "jsonl" },
          reduce: { tasks: 0 },
        }),
        peer("Spark RDDs", "spark_python.py", "filter", path),
        peer("Dask", "dask_python.py", "filter", path),
        peer("Ray Data", "ray_python.py", "filter", path),
        peer("datatrove", "datatrove_python.py", "filter", path),
      ];
    },
  },
  "python-minhash": {
    title: "MinHash with NumPy, from 200 MB to the links between near-duplicates",
    hasPythonModule: true,
    needsPeers: true,
    contenders: async (inputs, scale) => {
      const path = await folderOf(inputs, "documents", documents, 200 * MB * scale);
      return [
        inPython("examples/near-duplicates/near_duplicates.py", {
          input: [{ path, format: "jsonl" }],
          steps: [{ name: "buckets" }],
        }),
        peer("Spark RDDs", "spark_python.py", "minhash", path),
      ];
    },
  },
};

function folderOf(inputs: Inputs, name: string, blocks: () => Blocks, sizeBytes: number): Promise<string> {
  return inputs.files(name, blocks, sizeBytes, Math.ceil(sizeBytes / FILES) + 1);
}

function inPython(module: string, spec: object): Contender {
  const job = ours({ ...spec, module: { path: resolve(module) } });
  return { ...job, command: (output) => [...SAME_PYTHON, ...job.command(output)] };
}

function peer(name: string, script: string, job: Job, input: string): Contender {
  const python = [...SAME_PYTHON, `PYTHONPATH=${IMPORTS.join(delimiter)}`, "python3"];
  return {
    name,
    isPeer: true,
    command: (output) => [...python, `bench/peers/${script}`, String(CORES), job, output, input],
  };
}
