import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { succeed } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { PYTHON } from "../tools.ts";
import { compared, duck } from "./duck.ts";

const READ_WITH_ARROW = `
import json, pyarrow.dataset as ds
table = ds.dataset("out", format="parquet", partitioning="hive").to_table().sort_by("id")
print(json.dumps([table["place"].to_pylist(), table["year"].to_pylist()]))`;
const PLACES = ["a/b", "50% = half", "é: ü?", "%41", null, "plain"];

it("DuckDB and pyarrow read a partitioned table with its partition columns, after one partition is replaced", async () => {
  const folder = Folder.temporary();
  const values = PLACES.map(
    (place, id) => `(${id}, ${place === null ? "NULL" : `'${place}'`}, ${2020 + (id % 2)})`,
  );
  await duck(
    folder,
    `CREATE TABLE t AS SELECT *, (id / 4)::DECIMAL(9, 3) AS price, DATE '2026-03-02' + id AS due FROM (VALUES ${values}) v(id, place, year);
     COPY t TO 'all.parquet'; COPY (FROM t WHERE id = 1) TO 'one.parquet'`,
  );
  const output = {
    path: "out",
    format: "parquet",
    suffix: ".parquet",
    partitionBy: ["year", "place"],
    overwritePartitions: true,
  };
  for (const path of ["all.parquet", "one.parquet"])
    await succeed({ input: [{ path, format: "parquet" }], output, reduce: { tasks: 0 } }, { folder });

  const ours =
    "SELECT id, place, year, price, due, typeof(price), typeof(due) FROM read_parquet('out/*/*/*.parquet', hive_partitioning = true)";
  const theirs = "SELECT id, place, year, price, due, typeof(price), typeof(due) FROM 'all.parquet'";
  expect(await duck(folder, compared(ours, theirs))).toEqual([[PLACES.length, 0]]);
  const arrow = execFileSync(PYTHON, ["-c", READ_WITH_ARROW], { cwd: folder.path, encoding: "utf8" });
  expect(JSON.parse(arrow)).toEqual([PLACES, PLACES.map((_, id) => 2020 + (id % 2))]);
});
