import { damaged } from "../damage.ts";

export const NAME = "WARC file";

/** A line that starts with a space or a tab goes on with the header before it. */
const FOLD = /\r?\n[ \t]+/g;

export interface Headers {
  type: string | null;
  uri: string | null;
  date: string | null;
  /** By their names as the file first has them. The values of a name that is repeated are joined, as in HTTP. */
  headers: Record<string, string>;
  length: number;
}

/** `text` runs from a record's version to its blank line. */
export function parseHeaders(text: string): Headers {
  const byName = new Map<string, [name: string, value: string]>();
  for (const line of text.trimEnd().replace(FOLD, " ").split("\n").slice(1)) {
    const colon = line.indexOf(":");
    if (colon < 1) throw damaged(NAME, "a header has no name");
    const name = line.slice(0, colon).trim();
    const value = line.slice(colon + 1).trim();
    const earlier = byName.get(name.toLowerCase());
    if (earlier) earlier[1] += `, ${value}`;
    else byName.set(name.toLowerCase(), [name, value]);
  }
  const header = (name: string): string | null => byName.get(name)?.[1] ?? null;
  const length = header("content-length") ?? "";
  if (!/^\d+$/.test(length)) throw damaged(NAME, "a record has no valid Content-Length");
  return {
    type: header("warc-type"),
    // The grammar of WARC 1.0 asked for angle brackets by mistake, and wget writes them.
    uri: header("warc-target-uri")?.replace(/^<(.*)>$/, "$1") ?? null,
    date: header("warc-date"),
    headers: Object.fromEntries(byName.values()),
    length: Number(length),
  };
}
