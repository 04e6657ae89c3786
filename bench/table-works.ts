/** The works on an ordinary table: eight columns, with quoted cells, text that is not ASCII, nulls, and in JSON nesting. */
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { SAME_LINES } from "./agreement.ts";
import { CORES, type Contender, ours, PYTHON } from "./contenders.ts";
import type { Inputs } from "./inputs.ts";
import { moduleOf, type Work } from "./work.ts";

type Format = "parquet" | "csv" | "jsonl";
type Job = "sum" | "totals" | "convert" | "order";

/** So many rows make a little over 1 GB. */
const ROWS: Record<Format, number> = { parquet: 29.5e6, csv: 10.5e6, jsonl: 4.5e6 };

const COLUMNS = Object.entries({
  id: "int64",
  user: "string",
  country: "string",
  seen: "localTimestamp",
  url: "string",
  status: "int32",
  bytes: "int32",
  seconds: "double",
}).map(([name, type]) => ({ name, type }));

export const TABLE_WORKS: Record<string, Work> = {
  "sum-parquet": work("Sum by key, 1 GB of Parquet", "sum", "parquet", { module: moduleOf("table-sum") }),
  "sum-csv": work("Sum by key, 1 GB of CSV", "sum", "csv", { module: moduleOf("table-sum") }),
  "sum-jsonl": work("Sum by key, 1 GB of nested JSON Lines", "sum", "jsonl", {
    module: moduleOf("table-sum-nested"),
  }),
  totals: work("An object through combine, 1 GB of Parquet", "totals", "parquet", {
    module: moduleOf("table-totals"),
  }),
  convert: work("CSV to Parquet, 1 GB", "convert", "csv", {
    output: { format: "parquet" },
    reduce: { tasks: 0 },
  }),
  order: work("Whole rows through a secondary sort, 1 GB of Parquet", "order", "parquet", {
    module: moduleOf("table-order"),
    sort: { groupBy: 1 },
    output: { format: "parquet", parquet: { columns: COLUMNS } },
  }),
};

function work(title: string, job: Job, format: Format, spec: object): Work {
  const summary = `${PYTHON} ${resolve("bench/peers/summarize_table.py")} ${job}`;
  return {
    title,
    needsPeers: true,
    agreement: "output" in spec ? { ...SAME_LINES, summary } : SAME_LINES,
    contenders: async (inputs, scale) => {
      const path = await tableOf(inputs, format, scale);
      const peer = (name: string, script: string): Contender => ({
        name,
        isPeer: true,
        command: (output) => [PYTHON, `bench/peers/${script}`, String(CORES), job, format, output, path],
      });
      return [
        ours({ input: [{ path, format }], ...spec }),
        peer("Spark", "spark_tables.py"),
        peer("DuckDB", "duckdb_tables.py"),
      ];
    },
  };
}

function tableOf(inputs: Inputs, format: Format, scale: number): Promise<string> {
  const rows = String(Math.ceil(ROWS[format] * scale));
  return inputs.make(`visits-${rows}.${format}`, async (draft) => {
    execFileSync(PYTHON, ["bench/peers/make_table.py", format, rows, draft]);
  });
}
