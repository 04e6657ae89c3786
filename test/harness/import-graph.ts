import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Folder } from "./folder.ts";

export type Import = [importer: string, imported: string];

/** What the source files below these folders import, types included. A package keeps its name. */
export function importsIn(...folders: string[]): Import[] {
  const paths = folders.flatMap((folder) => new Folder(folder).files().map((name) => join(folder, name)));
  const sources = paths.filter((path) => /\.tsx?$/.test(path) && !path.endsWith(".test.ts"));
  return sources.flatMap((path) => {
    const found = [...readFileSync(path, "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)];
    return found.map(([, from]): Import => [path, from.startsWith(".") ? join(dirname(path), from) : from]);
  });
}

/**
 * The cycles among the entries of each folder, where a subfolder counts as one entry. Any cycle of files shows in the
 * folder that holds them all. Each cycle is given as the imports that make it.
 */
export function cyclesAmong(imports: readonly Import[]): string[][] {
  const edges = new Map<string, Map<string, string>>();
  for (const [importer, imported] of imports) {
    const [from, to] = siblingsOf(importer, imported);
    edges.set(from, (edges.get(from) ?? new Map()).set(to, `${importer} → ${imported}`));
  }
  const cycles: string[][] = [];
  const visited = new Set<string>();
  const visit = (entry: string, trail: string[], reasons: string[]) => {
    if (trail.includes(entry)) return void cycles.push(reasons.slice(trail.indexOf(entry)));
    if (visited.has(entry)) return;
    visited.add(entry);
    for (const [next, reason] of edges.get(entry) ?? []) visit(next, [...trail, entry], [...reasons, reason]);
  };
  for (const entry of edges.keys()) visit(entry, [], []);
  return cycles;
}

/** The two entries of one folder that these paths lie in. */
function siblingsOf(a: string, b: string) {
  const [left, right] = [a.split("/"), b.split("/")];
  const depth = left.findIndex((name, i) => name !== right[i]) + 1;
  return [left.slice(0, depth).join("/"), right.slice(0, depth).join("/")];
}
