/** The record that defines a map's layouts. Its key has no bytes, unlike any other, so a merge brings all such records first. */
import type { Batch, BatchStream } from "./encoding/batch.ts";
import type { Stretch } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import { learnLayouts } from "./encoding/layouts.ts";
import { RecordView } from "./encoding/record.ts";

/** The length of its key. */
const NO_KEY = 0;

/** An empty segment stays empty. */
export function withDefinitions(batches: BatchStream, definitions: Buffer | undefined): BatchStream {
  const first = definitions && batches.nextBatch();
  if (!definitions || !first) return batches;
  const out = new ByteWriter();
  out.varint(NO_KEY);
  out.varint(definitions.length);
  out.bytes(definitions);
  const ahead = [first, { block: out.block, start: 0, end: out.length, records: 0 }];
  return { nextBatch: () => ahead.pop() ?? batches.nextBatch() };
}

/** Learns the layouts, and gives the other records. */
export function withoutDefinitions<Each extends Stretch & Partial<Batch>>(
  batches: BatchStream<Each>,
): BatchStream<Each> {
  const nextBatch = (): Each | undefined => {
    for (let batch = batches.nextBatch(); batch; batch = batches.nextBatch()) {
      const rest = batch.block.bytes[batch.start] === NO_KEY ? learnFrom(batch) : batch;
      if (rest.start < rest.end) return rest;
    }
    return undefined;
  };
  return { nextBatch };
}

function learnFrom<Each extends Stretch & Partial<Batch>>(batch: Each): Each {
  const { block, end } = batch;
  const record = new RecordView();
  let { start, records = 0 } = batch;
  for (; start < end && block.bytes[start] === NO_KEY; start = record.end, records--) {
    record.moveTo(block, start);
    learnLayouts(block.bytes.toString("utf8", record.valueStart, record.end));
  }
  return { ...batch, start, records };
}
