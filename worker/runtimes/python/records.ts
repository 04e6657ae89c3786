import type { RecordReader } from "../../formats/record-reader.ts";
import { AsKey } from "./marshal-writer.ts";

/** The reader's current record. The key of a pair is marked, so that its arrays come back as tuples. */
export function recordForPython(reader: RecordReader): unknown {
  const record = reader.record();
  if (reader.shape !== "pair") return record;
  const { key, value } = record as { key: unknown; value: unknown };
  return { key: typeof key === "object" ? new AsKey(key) : key, value };
}
