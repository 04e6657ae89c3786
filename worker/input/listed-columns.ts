/** The columns that an entry's `parquet.columns` lists, which some of its files may lack. */
import { AttemptError, JobError } from "../../api/job-error.ts";
import { present } from "../../platform/assert.ts";
import type { Column } from "../engine/encoding/column.ts";
import { signatureOf } from "../engine/encoding/signature.ts";
import type { StoredPiece } from "../formats/record-reader.ts";

/** Reads footers until each listed column has been seen with a type. */
export async function findListedColumns(pieces: AsyncIterable<StoredPiece>): Promise<string> {
  const { columnsIn, unknownColumn } = await import("../formats/parquet/read/reader.ts");
  const seen = new Map<string, Column>();
  let listed: readonly string[] = [];
  let path = "";
  let fault: AttemptError | undefined;
  for await (const stored of pieces) {
    listed = present(stored.input.parquet?.columns, "the listed columns");
    path = stored.input.path;
    try {
      for (const column of await columnsIn(stored))
        if (!hasType(seen.get(column.name))) seen.set(column.name, column);
    } catch (error) {
      // The file's own map will fail, which map.maxFailedTasks may allow.
      if (!(error instanceof AttemptError)) throw error;
      fault ??= error;
    }
    if (listed.every((name) => hasType(seen.get(name)))) break;
  }
  const columns = listed.map((name) => {
    const column = seen.get(name);
    if (column) return column;
    if (fault && seen.size === 0) throw fault;
    throw new JobError("InvalidInput", `${path}: ${unknownColumn(name, [...seen.keys()], "its files'")}`);
  });
  return signatureOf(columns).toString();
}

function hasType(column: Column | undefined): boolean {
  return column !== undefined && column.type !== "null";
}
