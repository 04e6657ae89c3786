/** A reader of a table casts each part to the types of the first, which can make two ids one. So parts must agree. */
import { posix } from "node:path";
import { JobError } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { columnsFileSchema, type PartColumns } from "../../platform/protocol/part-columns.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { stagingGone } from "../../storage/errors.ts";
import type { Output } from "./layout.ts";
import { readStored } from "./stored.ts";

export interface TypedPart {
  name: string;
  columns: PartColumns;
}

/** Throws if two parts of one table give a column different types. Returns the warnings. */
export async function checkAgreement(
  output: Output,
  jobUid: string,
  parts: readonly StagedPart[],
): Promise<string[]> {
  const tables = new Map<string, Map<string, { name: string; file: string }>>();
  for (const { name, columns: file } of parts) {
    if (file === undefined) continue;
    const table = tables.get(tableOf(name)) ?? new Map();
    const digest = posix.basename(file);
    if (!table.has(digest)) tables.set(tableOf(name), table.set(digest, { name, file }));
  }
  const warnings: string[] = [];
  for (const table of tables.values()) {
    if (table.size === 1) continue;
    const typed = await mapAtOnce([...table.values()], async ({ name, file }) => {
      const stored = await readStored(output.storage, output.staging(jobUid, file), columnsFileSchema);
      if (!stored) throw stagingGone(output.path);
      return { name, columns: stored.columns };
    });
    warnings.push(...compareColumns(typed));
  }
  return warnings.slice(0, 1);
}

/** Folders such as `day=2026-03-02` cut up one table. Any other folder may hold a table of its own. */
export function tableOf(partName: string): string {
  const folders = partName.split("/").slice(0, -1);
  return folders.filter((folder) => !folder.includes("=")).join("/");
}

export function compareColumns(parts: readonly TypedPart[]): string[] {
  const seen = new Map<string, { type: string; part: string }>();
  for (const { name: part, columns } of parts) {
    for (const [name, type] of columns) {
      const first = seen.get(name) ?? { type, part };
      seen.set(name, first);
      if (first.type === type) continue;
      const cause = `The column ${JSON.stringify(name)} is ${first.type} in ${first.part} and ${type} in ${part}, so nothing was committed.`;
      const advice =
        "Each part took its types from its own rows, and a column of nulls became string. Give the types in output.parquet.columns.";
      throw new JobError("InvalidSpec", clip(`${cause} ${advice}`));
    }
  }
  const narrow = parts.find(({ columns }) => columns.length < seen.size);
  if (!narrow) return [];
  const lacking = [...seen.keys()].find((name) => !narrow.columns.some(([own]) => own === name));
  const advice = "A reader of all parts may drop it. List all columns in output.parquet.columns.";
  return [
    clip(`${narrow.name} lacks the column ${JSON.stringify(lacking)}, which other parts have. ${advice}`),
  ];
}
