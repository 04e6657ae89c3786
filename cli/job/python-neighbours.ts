/** The files beside a Python module that it imports, and those that they import in turn. */
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Neighbour } from "../../platform/python-bundle.ts";
import { readSource } from "./module-text.ts";
import { importsOf, publicNamesOf } from "./python-imports.ts";

/** Every worker has it, in the version that fits its runtime. */
const OWN_PACKAGE = "mapreduce_operator";

/** What is among the side files is imported from there, since a package may need its data files around it. */
export async function neighboursOf(
  path: string,
  source: string,
  sideFiles: readonly string[],
): Promise<Neighbour[]> {
  const folder = dirname(path);
  const provided = new Set([OWN_PACKAGE, ...sideFiles.map((name) => name.replace(/\.py$/, ""))]);
  const texts = new Map<string, string>();
  const pending = importsOf(source, []);
  for (const name of pending) {
    if (provided.has(name[0] ?? "")) continue;
    for (const file of filesRunBy(name, folder)) {
      if (texts.has(file) || file === basename(path)) continue;
      const text = await readSource(join(folder, file));
      texts.set(file, text);
      pending.push(...importsOf(text, file.split("/").slice(0, -1)));
    }
    if (name.at(-1) !== "*") continue;
    const parent = name.slice(0, -1);
    const listed = publicNamesOf(texts.get(`${parent.join("/")}/__init__.py`) ?? "");
    pending.push(...listed.map((member) => [...parent, member]));
  }
  return [...texts];
}

/** Importing `a.b` runs `a` first. As in Python, a package comes before a file of its name, and a bare folder last. */
function filesRunBy(name: readonly string[], folder: string): string[] {
  const files: string[] = [];
  for (let length = 1; length <= name.length; length++) {
    const stem = name.slice(0, length).join("/");
    if (isFile(join(folder, stem, "__init__.py"))) files.push(`${stem}/__init__.py`);
    else if (isFile(join(folder, `${stem}.py`))) return [...files, `${stem}.py`];
  }
  return files;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
