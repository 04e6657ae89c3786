/**
 * Arrow notes in a file's metadata what Parquet's types cannot say: durations, the names of zones, and categories. The note
 * is too large to travel with each row, so it reaches a part only where one task reads and writes the same columns.
 */
import type { Column } from "../../engine/encoding/column.ts";

export const ARROW_SCHEMA_KEY = "ARROW:schema";

export const arrowSchemas: WeakMap<readonly Column[], string> = new WeakMap();
