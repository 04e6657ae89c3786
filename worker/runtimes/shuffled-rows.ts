/** A row has no key. In the shuffle it is sorted by its text, and is its own value. */
import type { Attempt, Emitter } from "../attempt/attempt.ts";
import { isReducedByModule, mapsMakeRows } from "../attempt/copying.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import type { Field } from "../engine/field.ts";
import type { TaskOutput } from "../output/task-output.ts";

export function rowShuffler(attempt: Attempt, emitter: Emitter): (text: Field, row: unknown) => void {
  if (isReducedByModule(attempt)) return (text, row) => emitter.emit(text.toString(), row);
  const mark = rowMark(attempt);
  return (text, row) => emitter.emit(text.toString(), { [mark]: row });
}

/** Passes the shuffle's records on. A row that went through the sort comes out as a row again. */
export function shuffleCopier(attempt: Attempt, output: TaskOutput): (record: RecordView) => void {
  if (!mapsMakeRows(attempt) || isReducedByModule(attempt)) return (record) => output.copy(record);
  const mark = rowMark(attempt);
  return (record) => {
    const value: Record<string, unknown> = Object(record.value(true));
    if (Object.hasOwn(value, mark)) output.write(value[mark]);
    else output.copy(record);
  };
}

/** No data that was there before the job can hold it. */
function rowMark({ config }: Attempt): string {
  return config.planId.slice(0, 13);
}
