/** An output's rows as JSON Lines, whatever its format. A table's rows get the columns that its folders hold. */

import { MIB } from "../api/limits.ts";
import type { InputSpec } from "../api/spec/input.ts";
import { outerCodecOf, requireCodec } from "../platform/compression.ts";
import { partitionOf } from "../platform/partitions.ts";
import type { Entry, Storage } from "../storage/storage.ts";
import { zeroCounts } from "../worker/engine/counts.ts";
import { Block } from "../worker/engine/encoding/block.ts";
import { countChangesIn } from "../worker/engine/encoding/changes.ts";
import { toJson } from "../worker/engine/encoding/json.ts";
import { INPUT_FORMATS } from "../worker/formats/formats.ts";
import { openPiece } from "../worker/formats/open-piece.ts";
import { withPartition } from "../worker/input/partitioned-rows.ts";
import { blaming, partsAt } from "./output-content.ts";
import { type PartFormatName, PartFormats } from "./part-formats.ts";

const CHUNK_CHARS = 65_536;

export interface RowOptions {
  /** In place of the format that the parts were written in. */
  format?: PartFormatName | undefined;
  warn(message: string): void;
}

export async function* outputRows(
  storage: Storage,
  path: string,
  { format, warn }: RowOptions,
): AsyncGenerator<Uint8Array> {
  const formats = new PartFormats(storage);
  const counts = zeroCounts();
  const block = Block.allocate(MIB / 2);
  countChangesIn(counts);

  async function* linesOf(file: Entry, input: InputSpec): AsyncGenerator<Uint8Array> {
    const piece = { ...file, input: 0, start: 0, end: file.sizeBytes };
    const open = openPiece((position) => storage.open(file, position), {
      piece,
      input,
      block,
      counts,
      isRaw: false,
      isCopy: true,
    });
    let lines = "";
    try {
      const reader = withPartition(await INPUT_FORMATS[input.format ?? "text"](open), {
        input: { ...input, partitions: true },
        partition: partitionOf(path, file.path),
        counts,
        isCopy: true,
        hasContext: false,
      });
      while (await reader.fill()) {
        while (reader.next()) {
          lines += `${toJson(reader.record())}\n`;
          if (lines.length < CHUNK_CHARS) continue;
          yield Buffer.from(lines);
          lines = "";
        }
      }
      yield Buffer.from(lines);
    } catch (error) {
      throw blaming(file.path, error);
    } finally {
      await open.close();
    }
  }

  for (const file of await partsAt(storage, path)) {
    const input = format ? { path: file.path, format } : await formats.inputFor(file);
    requireCodec(outerCodecOf(file.path, input), file.path);
    yield* linesOf(file, input);
  }
  if (counts.NON_FINITE_NUMBERS > 0)
    warn(
      `Warning: JSON has no NaN or Infinity, so ${counts.NON_FINITE_NUMBERS} of the numbers were printed as null.`,
    );
  if (counts.NON_UTF8_LINES > 0)
    warn(
      `Warning: ${counts.NON_UTF8_LINES} of the lines are not UTF-8, and their stray bytes were printed as \ufffd.`,
    );
}
