"""Arguments: FORMAT ROWS PATH. Writes a table of visits, the same for each run, as DuckDB writes that format."""

import sys

import duckdb

VISITS = """
select
  i as id,
  'user-' || hash(i, 1) % 200000 as "user",
  ['Norge', 'Österreich', '日本', 'Korea, South', 'Brasil', 'Côte d''Ivoire', 'India', 'Kenya'][1 + (hash(i, 2) % 8)::int] as country,
  timestamp '2026-01-01' + to_microseconds((hash(i, 3) % 31536000000000)::bigint) as seen,
  'https://example.com/' || hash(i, 4) % 1000000 || case when i % 50 = 0 then '?q="a,b"' else '' end as url,
  case when hash(i, 5) % 20 > 0 then (200 + hash(i, 6) % 4 * 100)::int end as status,
  (hash(i, 7) % 100000)::int as bytes,
  case when hash(i, 8) % 10 > 0 then hash(i, 9) % 1000000 / 1000 end as seconds
from range($rows) t(i)
"""
NESTED = f"""
select id, {{'name': "user", 'country': country}} as "user", seen, {{'url': url, 'tags': ['a', country]}} as request,
  {{'status': status, 'bytes': bytes, 'seconds': seconds}} as response
from ({VISITS})
"""

format_name, rows, path = sys.argv[1:]
query = NESTED if format_name == "jsonl" else VISITS
duckdb.connect().execute(
    f"copy ({query}) to $path (format {format_name.removesuffix('l')})", {"rows": int(rows), "path": path}
)
