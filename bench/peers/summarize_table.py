"""Prints what is compared of the Parquet parts here: their rows, and how often a user's visits are out of order."""

import sys

import duckdb

# A cell that CSV left empty is a null to the peers, and an empty string to us.
CELLS = "coalesce(columns(* exclude (filename, file_row_number))::varchar, '')"
PARTS = "read_parquet('part-*', filename = true, file_row_number = true)"
DISORDER = f"""
select count(*) filter (is_new), count(*) filter (not is_new and seen < earlier)
from (
  select seen, lag(seen) over part as earlier, "user" is distinct from lag("user") over part as is_new
  from {PARTS} window part as (partition by filename order by file_row_number)
)
"""

db = duckdb.connect(config={"autoinstall_known_extensions": False})
db.execute("set enable_progress_bar = false")
print(db.execute(f"select count(*), sum(hash(cells)) from (select {CELLS} from {PARTS}) cells").fetchall())
if sys.argv[1] == "order":
    print(db.execute(DISORDER).fetchall())
