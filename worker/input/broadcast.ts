/** `ctx.read`. */

import { AttemptError, isPermanent, permanent } from "../../api/job-error.ts";
import type { Broadcast } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { describePlace } from "../attempt/bad-records.ts";
import { zeroCounts } from "../engine/counts.ts";
import { Block } from "../engine/encoding/block.ts";
import type { RecordReader } from "../formats/record-reader.ts";
import { readModuleSplit, splitsOf } from "./module-format.ts";
import { openEach, READ_BYTES, readerOf } from "./pieces.ts";

const BATCH_RECORDS = 256;

type RecordOf = (reader: RecordReader) => unknown;

export function readBroadcast(attempt: Attempt, name: string): AsyncIterable<unknown> {
  const { broadcasts } = attempt.assignment;
  const batches = (): AsyncGenerator<unknown[], void> =>
    broadcastBatches(attempt, name, (reader) => reader.record());
  if (broadcasts.some((each) => each.name === name))
    return { [Symbol.asyncIterator]: () => flatten(batches()) };
  const names = [...new Set(broadcasts.map((each) => each.name))];
  const known = names.length > 0 ? `It broadcasts ${names.join(", ")}.` : "It broadcasts nothing.";
  throw permanent(new TypeError(`ctx.read needs "${name}" in the step's broadcast. ${known}`));
}

/** An async generator would cost each record three promises, and this costs one. */
function flatten(batches: AsyncGenerator<unknown[], void>): AsyncIterator<unknown> {
  let batch: unknown[] = [];
  let position = 0;
  let refilling: Promise<boolean> | undefined;
  const refill = async (): Promise<boolean> => {
    const { done, value } = await batches.next().finally(() => {
      refilling = undefined;
    });
    batch = value ?? [];
    position = 0;
    return !done;
  };
  const next = (): Promise<IteratorResult<unknown>> => {
    if (position < batch.length) return Promise.resolve({ done: false, value: batch[position++] });
    refilling ??= refill();
    return refilling.then((hasMore) => (hasMore ? next() : { done: true, value: undefined }));
  };
  return { next, return: () => batches.return() };
}

/** A record that cannot be read fails the attempt even if the module catches that, since it would go on with a part. */
export async function* broadcastBatches(
  attempt: Attempt,
  name: string,
  recordOf: RecordOf,
): AsyncGenerator<unknown[], void> {
  const sources = attempt.assignment.broadcasts.filter((each) => each.name === name);
  let place = (): string => name;
  try {
    for await (const { open, path, batchRecords } of readersOf(attempt, sources)) {
      place = () => path;
      const reader = await open();
      place = () => describePlace({ path, offset: reader.offset, line: reader.lineNumber });
      while (await reader.fill()) {
        let batch: unknown[];
        do {
          batch = batchOf(reader, batchRecords, recordOf);
          yield batch;
        } while (batch.length === batchRecords);
        attempt.progress.beat();
      }
    }
  } catch (error) {
    if (!(error instanceof AttemptError)) throw attempt.noteFault(error);
    const placed = new AttemptError(`the broadcast ${name} cannot be read at ${place()}: ${error.message}`);
    throw attempt.noteFault(isPermanent(error) ? permanent(placed) : placed);
  }
}

function batchOf(reader: RecordReader, most: number, recordOf: RecordOf): unknown[] {
  const batch: unknown[] = [];
  while (batch.length < most && reader.next()) batch.push(recordOf(reader));
  return batch;
}

async function* readersOf(
  attempt: Attempt,
  sources: readonly Broadcast[],
): AsyncGenerator<{ open(): Promise<RecordReader>; path: string; batchRecords: number }> {
  const { inputFormat } = attempt.module;
  // Apart from the task's own, since every task reads the same. Only what warns of changed data is passed on.
  const counts = zeroCounts();
  try {
    for (const { name, input, pieces } of sources) {
      if (inputFormat && input !== undefined) {
        for await (const split of await splitsOf(inputFormat, attempt, [input], pieces))
          yield {
            open: () => readModuleSplit(inputFormat, attempt, JSON.parse(JSON.stringify(split) ?? "null")),
            path: name,
            // A module may yield one object again and again, changed each time.
            batchRecords: 1,
          };
      } else {
        // Not of the scratch, since a module may leave a read under way when its attempt ends.
        const block = Block.allocate(READ_BYTES);
        for await (const open of openEach(attempt, pieces, { block, counts }))
          yield { open: () => readerOf(attempt, open), path: open.piece.path, batchRecords: BATCH_RECORDS };
      }
    }
  } finally {
    attempt.counts.NON_UTF8_LINES += counts.NON_UTF8_LINES;
  }
}
