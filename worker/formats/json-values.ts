import { FlatRows } from "./flat-rows.ts";
import { parseExactJson, parseJson } from "./parse-json.ts";

/** Parses the records of one file. It throws what `JSON.parse` does. */
export function jsonParser(isCopy: boolean): (text: string) => unknown {
  if (isCopy) return parseExactJson;
  const flatRows = new FlatRows();
  return (text) => {
    const flat = flatRows.parse(text);
    if (flat) return flat;
    const row = parseJson(text);
    flatRows.learn(text, row);
    return row;
  };
}
