import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { PYTHON } from "../tools.ts";

const RUN_SQL = `
import duckdb, json, sys
db = duckdb.connect(config={"autoinstall_known_extensions": False})
print(json.dumps(db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false;" + sys.stdin.read()).fetchall()))`;

/** The rows of the last statement. */
export async function duck(folder, sql) {
  const running = promisify(execFile)(PYTHON, ["-c", RUN_SQL], { cwd: folder.path });
  running.child.stdin.end(sql);
  const { stdout } = await running;
  return JSON.parse(stdout);
}

/** One row: the number of our rows, and how many rows only one side has. */
export const compared = (ours, theirs) => `
  WITH ours AS (${ours}), theirs AS (${theirs})
  SELECT (SELECT count(*) FROM ours),
    (SELECT count(*) FROM ((FROM ours EXCEPT ALL FROM theirs) UNION ALL (FROM theirs EXCEPT ALL FROM ours)))`;
