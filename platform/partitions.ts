/** Hive's `name=value` folders, in which a table keeps the columns that it is partitioned by. */
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { Partition } from "../api/module.ts";

export const NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
/** Those that Hive escapes, and the control characters past ASCII. */
const SPECIAL = /[\p{Cc}"#%'*/:=?\\{[\]^]/gu;

export const NO_PARTITION: Partition = Object.freeze({});

/** A name with a dot in front is some tool's own, whatever follows. */
export function isPartitionFolder(name: string): boolean {
  return /^[^.=][^=]*=/.test(name);
}

export function partitionFolder(name: string, value: string | null): string {
  return `${escaped(name)}=${value ? escaped(value) : NULL_VALUE}`;
}

/** The folders between an entry's path and one of its files. For a glob, they start at its first wildcard. */
export function foldersBelow(entryPath: string, filePath: string): string[] {
  const given = namesOf(entryPath);
  const folders = namesOf(filePath).slice(0, -1);
  const isGiven = (name: string, place: number): boolean =>
    given[place] === name || given[place]?.replace(/\\(.)/gs, "$1") === name;
  const start = folders.findIndex((name, place) => !isGiven(name, place));
  return start < 0 ? [] : folders.slice(start);
}

/** Of two folders with one name, the inner one counts. The result is frozen, since all of a file's records share it. */
export function partitionOf(entryPath: string, filePath: string): Partition {
  if (!filePath.includes("=")) return NO_PARTITION;
  const fields = foldersBelow(entryPath, filePath).filter(isPartitionFolder).map(fieldOf);
  return fields.length > 0 ? Object.freeze(Object.fromEntries(fields)) : NO_PARTITION;
}

function namesOf(path: string): string[] {
  return posix.normalize(path).split("/").filter(Boolean);
}

function fieldOf(folder: string): [name: string, value: string | null] {
  const at = folder.indexOf("=");
  const value = folder.slice(at + 1);
  return [unescaped(folder.slice(0, at)), value === NULL_VALUE ? null : unescaped(value)];
}

function escaped(text: string): string {
  return text.replace(SPECIAL, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** Hive escapes some of ASCII, and Arrow each byte of UTF-8. A `%` that starts neither is text, as in `50%`. */
function unescaped(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = Buffer.from(escapes.replaceAll("%", ""), "hex");
    return isUtf8(bytes) ? bytes.toString() : escapes;
  });
}
