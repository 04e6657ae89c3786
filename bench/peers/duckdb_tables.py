"""Arguments: CORES JOB FORMAT OUTPUT INPUT"""

import os
import sys

import duckdb

cores, job, format_name, output, source = sys.argv[1:]
table = {"parquet": "read_parquet($1)", "csv": "read_csv($1)", "jsonl": "read_ndjson($1)"}[format_name]
user, size = ('"user".name', "response.bytes") if format_name == "jsonl" else ('"user"', "bytes")
AS_TEXT = "format csv, header false, delimiter '\t', quote ''"
QUERIES = {
    "sum": (f"select {user}, sum({size}) from {table} group by all", AS_TEXT),
    "totals": (f"select {user}, count(*), sum({size}), max({size}) from {table} group by all", AS_TEXT),
    "convert": ("from read_csv($1, all_varchar = true)", "format parquet"),
    "order": (f'from {table} order by "user", seen', "format parquet"),
}

query, options = QUERIES[job]
os.mkdir(output)
os.chdir(output)
duckdb.connect(config={"threads": cores}).execute(f"copy ({query}) to 'part-0' ({options})", [source])
