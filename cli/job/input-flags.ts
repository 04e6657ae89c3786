/** What `--input` makes of a manifest's `spec.input`. */
import { isDeepStrictEqual } from "node:util";

/** An entry that is not yet validated. */
export type Entry = Record<string, unknown>;

export interface FlaggedInputs {
  entries: Entry[];
  /** The places of the entries whose path a flag gave. If relative, it starts at the working folder. */
  flagged: Set<number>;
  warnings: string[];
}

/**
 * `NAME=PATH` changes the path of the entry of that name. The other paths take the place of the other entries. An entry
 * that gets several paths is there once for each.
 */
export function withInputFlags(entries: readonly Entry[], flags: readonly string[]): FlaggedInputs {
  const pathsByName = pathsOf(flags, new Set(entries.map(({ name }) => name)));
  const groupOf = ({ name }: Entry): unknown => (pathsByName.has(name) ? name : undefined);
  const result: FlaggedInputs = { entries: [], flagged: new Set(), warnings: [] };
  const replace = (group: unknown, replaced: readonly Entry[]): void => {
    const { fields, warning } = group === undefined ? fieldsOfOthers(replaced) : fieldsOfNamesakes(replaced);
    if (warning) result.warnings.push(warning);
    for (const path of pathsByName.get(group) ?? []) {
      result.flagged.add(result.entries.length);
      result.entries.push({ ...fields, path });
    }
  };

  const waiting = new Set(pathsByName.keys());
  for (const entry of entries) {
    const group = groupOf(entry);
    if (!pathsByName.has(group)) result.entries.push(entry);
    if (!waiting.delete(group)) continue;
    const members = entries.filter((each) => groupOf(each) === group);
    replace(group, members);
  }
  if (waiting.has(undefined)) replace(undefined, entries.length === 1 ? entries : []);
  return result;
}

/** Those without a name are under undefined. A path may hold `=` too, so only an entry's name counts as one. */
function pathsOf(flags: readonly string[], names: ReadonlySet<unknown>): Map<unknown, string[]> {
  const pathsByName = new Map<unknown, string[]>();
  for (const flag of flags) {
    const [, start, rest = ""] = /^([^=]+)=(.*)$/s.exec(flag) ?? [];
    const name = names.has(start) ? start : undefined;
    const paths = pathsByName.get(name) ?? [];
    paths.push(name === undefined ? flag : rest);
    pathsByName.set(name, paths);
  }
  return pathsByName;
}

interface Kept {
  fields: Entry;
  warning?: string;
}

function fieldsOfOthers(replaced: readonly Entry[]): Kept {
  const [first = {}, second] = replaced;
  if (!second) return { fields: first };
  const dropped = new Set(replaced.flatMap((entry) => Object.keys(settingsOf(entry))));
  if (dropped.size === 0) return { fields: {} };
  const warning =
    `--input replaced ${replaced.length} entries of spec.input, and dropped their ${[...dropped].join(", ")}. ` +
    "To change an entry's path alone, write --input NAME=PATH with that entry's name.";
  return { fields: {}, warning };
}

function fieldsOfNamesakes([first = {}, ...others]: readonly Entry[]): Kept {
  if (others.every((other) => isDeepStrictEqual(settingsOf(other), settingsOf(first))))
    return { fields: first };
  const warning = `--input replaced ${others.length + 1} entries named ${first.name}, and kept only the first one's fields. Give each a name of its own.`;
  return { fields: first, warning };
}

function settingsOf({ path: _, ...settings }: Entry): Entry {
  return settings;
}
