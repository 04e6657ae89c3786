import { PermanentError } from "../../api/job-error.ts";
import { LIMITS, MIB } from "../../api/limits.ts";
import { Block } from "../engine/encoding/block.ts";
import { chunksOf } from "./chunks.ts";
import { asLineBytes, LineDecoder } from "./decoding.ts";
import type { RecordReader, StoredPiece } from "./record-reader.ts";

/** The file is one record: its bytes or, if the input has an `encoding`, its text. */
export async function readWholeFile({ piece, input, open }: StoredPiece): Promise<RecordReader> {
  checkSize(piece.sizeBytes);
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of chunksOf(asLineBytes(await open(0), input))) {
    sizeBytes += chunk.length;
    checkSize(sizeBytes);
    chunks.push(chunk);
  }
  const whole = { block: new Block(Buffer.concat(chunks.splice(0))), start: 0, end: sizeBytes };
  const decoder = new LineDecoder(input);
  const record = (): Buffer | string =>
    input.encoding === undefined ? whole.block.bytes : decoder.strict(whole).replace(/^\ufeff/, "");
  let isTaken = false;
  return {
    offset: 0,
    shape: "line",
    fill: async () => !isTaken,
    next: () => {
      const isNew = !isTaken;
      isTaken = true;
      return isNew;
    },
    record,
    line: (into) => into.setData(record()),
    verbatim: () => decoder.lenient(whole),
  };
}

function checkSize(sizeBytes: number): void {
  if (sizeBytes <= LIMITS.recordBytes) return;
  const advice = "Use a format that cuts it into records.";
  throw new PermanentError(`the file is larger than ${LIMITS.recordBytes / MIB} MiB. ${advice}`);
}
