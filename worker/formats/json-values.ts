import type { Stretch } from "../engine/encoding/block.ts";
import type { LineDecoder } from "./decoding.ts";
import { JsonTape } from "./json-tape.ts";
import { parseExactJson, parseJson } from "./parse-json.ts";
import { BadRecordError, type StoredPiece } from "./record-reader.ts";

/** Parses the records of one file. `complain` words the error, from what `JSON.parse` threw for a text. */
export function jsonParser(
  { isCopy, usedFields, keepsBytes }: StoredPiece,
  decoder: LineDecoder,
  complain: (error: unknown, text: string) => string,
): (record: Stretch) => unknown {
  const tape = decoder.isPlain ? new JsonTape(usedFields, isCopy, keepsBytes) : undefined;
  const parse = isCopy ? parseExactJson : parseJson;
  return (record) => {
    const value = tape?.read(record);
    if (value !== undefined) return value;
    const text = decoder.strict(record);
    try {
      return parse(text);
    } catch (error) {
      throw new BadRecordError(complain(error, text));
    }
  };
}
