/** Reads a file as the map tasks of a job would, one range after another. */

import { VolumeStorage } from "../../storage/volume/volume.ts";
import { zeroCounts } from "../../worker/engine/counts.ts";
import { Block } from "../../worker/engine/encoding/block.ts";
import { makeRoomForShapes } from "../../worker/engine/encoding/shapes.ts";
import { followQuotes } from "../../worker/formats/csv/reader.ts";
import { INPUT_FORMATS, OUTPUT_FORMATS } from "../../worker/formats/formats.ts";
import { openPiece } from "../../worker/formats/open-piece.ts";
import { Folder } from "./folder.ts";

const storage = new VolumeStorage();
const folder = Folder.temporary();
let files = 0;

export async function readFormat(content, input, splitBytes = Number.POSITIVE_INFINITY) {
  const records = [];
  await visitFormat(content, input, (reader) => records.push(reader.record()), splitBytes);
  return records;
}

/** Shows `visit` the reader at each record. */
export async function visitFormat(content, input, visit, splitBytes = Number.POSITIVE_INFINITY) {
  const name = `${files++}-${input.path ?? "data"}`;
  const file = await storage.stat(folder.write({ [name]: content }).at(name));
  let inQuotes = false;
  makeRoomForShapes();
  for (let start = 0; start < file.sizeBytes; start += splitBytes) {
    const piece = { ...file, input: 0, start, end: Math.min(start + splitBytes, file.sizeBytes), inQuotes };
    const open = openPiece((position) => storage.open(piece, position), {
      piece,
      input,
      block: Block.allocate(16 * 1024),
      counts: zeroCounts(),
      isCopy: input.isCopy ?? false,
    });
    try {
      const reader = await INPUT_FORMATS[input.format ?? "text"](open);
      while (await reader.fill()) while (reader.next()) visit(reader);
      if (input.format === "csv" && piece.end < file.sizeBytes)
        inQuotes = (await followQuotes(open, () => {}))[Number(inQuotes)];
    } finally {
      await open.close();
    }
  }
}

export async function writeFormat(output, write) {
  const chunks = [];
  const writer = await OUTPUT_FORMATS[output.format](
    (bytes) => chunks.push(Buffer.from(bytes)),
    output,
    output.isCopy,
  );
  await write(writer);
  await writer.close();
  return Buffer.concat(chunks);
}

/** What a writer sends, for one that is made by hand to have small blocks. */
export function sentBy(open, write) {
  const chunks = [];
  const writer = open((bytes) => chunks.push(Buffer.from(bytes)));
  write(writer);
  writer.close();
  return Buffer.concat(chunks);
}
