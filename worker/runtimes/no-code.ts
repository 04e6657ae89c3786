/** What becomes of records in a step that has no `map`, or no `reduce`. */

import type { Attempt, Emitter } from "../attempt/attempt.ts";
import { isReducedByModule } from "../attempt/copying.ts";
import { watchingText } from "../attempt/stray-bytes.ts";
import { uncounted } from "../engine/encoding/changes.ts";
import { Field } from "../engine/field.ts";
import type { RecordReader } from "../formats/record-reader.ts";
import { type RecordTaker, readSplit } from "../input/read-split.ts";
import type { Mapper, Reducer } from "./runtime.ts";
import { rowShuffler, shuffleCopier } from "./shuffled-rows.ts";

export function copyingMapper(attempt: Attempt): Mapper {
  return (emitter) => readSplit(attempt, withoutMap(attempt, emitter));
}

export function copyingReducer(attempt: Attempt): Reducer {
  return (groups, output) => {
    const copy = shuffleCopier(attempt, output);
    while (groups.nextGroup() !== undefined) {
      for (let record = groups.nextRecord(); record !== undefined; record = groups.nextRecord()) copy(record);
    }
  };
}

/** A line is a key, and a pair passes on. */
function withoutMap(attempt: Attempt, emitter: Emitter): RecordTaker {
  const line = new Field();
  const noValue = new Field();
  const plainKey = new Field();
  const plainValue = new Field();
  const lines = watchingText(attempt, emitter);
  const shuffleRow = rowShuffler(attempt, emitter);
  const { commands } = attempt.config;
  const goesToCommand = commands.reduce ?? (commands.combine && !isReducedByModule(attempt));
  return {
    isCopy: !isReducedByModule(attempt),
    take: (reader) => {
      if (reader.isPlainPair && reader.fields) {
        reader.fields(plainKey, plainValue);
        lines.put(plainKey, plainValue);
      } else if (reader.shape === "pair") {
        const { key, value } = reader.record() as { key: unknown; value: unknown };
        emitter.emit(key, value);
      } else if (reader.shape === "row" && emitter.write) {
        if (!passCells(reader, emitter)) emitter.write(reader.record());
      } else if (reader.shape === "line" || goesToCommand) {
        reader.line(line);
        lines.put(line, noValue);
      } else {
        uncounted(() => reader.line(line));
        shuffleRow(line, reader.record());
      }
    },
  };
}

/** Returns false if the row has to become an object. */
function passCells(reader: RecordReader, { writeCells }: Emitter): boolean {
  const row = writeCells && reader.cells?.();
  return row !== undefined && writeCells?.(row) === true;
}
