"""Arguments: CORES JOB OUTPUT INPUT..."""

import os
import sys

import duckdb

LINES = "read_csv($1, columns={'line': 'varchar'}, header=false, delim='\t', quote='', auto_detect=false)"
QUERIES = {
    "word-count": f"select word, count(*) from (select unnest(string_split(line, ' ')) as word from {LINES}) group by word",
    "sort": f"select line from {LINES} order by line",
    "group-by": "select customer, sum(cents) from read_ndjson($1) group by customer",
    "join": "select id, city from read_ndjson($1) join read_ndjson($2) using (customer)",
}

cores, job, output, *sources = sys.argv[1:]
os.mkdir(output)
os.chdir(output)
duckdb.connect(config={"threads": cores}).execute(
    f"copy ({QUERIES[job]}) to 'part-0' (format csv, header false, delimiter '\t', quote '')", sources
)
