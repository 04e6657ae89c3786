/** A part's name is its path below the output, such as `2024/eu/part-00003`. */
import { foldersOf } from "../../storage/storage.ts";

export function looksLikePart(name: string): boolean {
  return /(^|\/)part-[^/]*$/.test(name);
}

/** A name that would have to be both a file and a folder, if there is one. */
export function clashAmong(files: readonly string[], folders: readonly string[]): string | undefined {
  const allFolders = new Set([...folders, ...files.flatMap(foldersOf)]);
  return files.find((name) => allFolders.has(name));
}

export function repeatedAmong(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) return name;
    seen.add(name);
  }
  return undefined;
}

/** The folders that held only parts which are going, each before the one that holds it. */
export function vacatedFolders(going: readonly string[], staying: readonly string[]): string[] {
  const kept = new Set(staying.flatMap(foldersOf));
  const vacated = [...new Set(going.flatMap(foldersOf))].filter((folder) => !kept.has(folder));
  return vacated.sort((a, b) => b.length - a.length);
}
