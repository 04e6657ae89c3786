/** What becomes of records in a step that has no `map`, or no `reduce`. */

import type { Attempt, Emitter } from "../attempt/attempt.ts";
import { watchingText } from "../attempt/stray-bytes.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import { Field } from "../engine/field.ts";
import { type RecordTaker, readSplit } from "../input/read-split.ts";
import type { TaskOutput } from "../output/task-output.ts";
import type { Mapper, Reducer } from "./runtime.ts";

export function copyingMapper(attempt: Attempt): Mapper {
  return (emitter) => readSplit(attempt, withoutMap(attempt, emitter));
}

export function copyingReducer(attempt: Attempt): Reducer {
  return (groups, output) => {
    const copy = copierFor(attempt, output);
    while (groups.nextGroup() !== undefined) {
      for (let record = groups.nextRecord(); record !== undefined; record = groups.nextRecord()) copy(record);
    }
  };
}

/** A line is a key, and a pair passes on. A row is sorted by its text, and is its value. */
function withoutMap(attempt: Attempt, emitter: Emitter): RecordTaker {
  const { config, module } = attempt;
  const line = new Field();
  const noValue = new Field();
  const plainKey = new Field();
  const plainValue = new Field();
  const lines = watchingText(attempt, emitter);
  const takeRow = (row: unknown): void => {
    const isSeenByCode = module.reduce ?? module.combine;
    emitter.emit(line.toString(), isSeenByCode ? row : { [rowMark(attempt)]: row });
  };
  return {
    take: (reader) => {
      if (reader.isPlainPair && reader.fields) {
        reader.fields(plainKey, plainValue);
        lines.put(plainKey, plainValue);
      } else if (reader.shape === "pair") {
        const { key, value } = reader.record() as { key: unknown; value: unknown };
        emitter.emit(key, value);
      } else if (reader.shape === "row" && emitter.write) {
        emitter.write(reader.record());
      } else {
        reader.line(line);
        if (reader.shape === "line" || config.commands.reduce) lines.put(line, noValue);
        else takeRow(reader.record());
      }
    },
  };
}

/** A row that went through the sort comes out as a row again. */
function copierFor(attempt: Attempt, output: TaskOutput): (record: RecordView) => void {
  const { config, module } = attempt;
  if (module.map || config.commands.map || !config.readsRows) return (record) => output.copy(record);
  const mark = rowMark(attempt);
  return (record) => {
    const value: Record<string, unknown> = Object(record.value());
    if (Object.hasOwn(value, mark)) output.write(value[mark]);
    else output.copy(record);
  };
}

/** No data that was there before the job can hold it. */
function rowMark({ config }: Attempt): string {
  return config.planId.slice(0, 13);
}
