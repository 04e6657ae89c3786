/** The fenced blocks of the docs, and a shell in which they run as written. */
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { ENTRY, mapreduce, type Options } from "./command.ts";
import { Folder } from "./folder.ts";

export const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export function blocksOf(page: string, language: string) {
  const found = readFileSync(page, "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...found].filter(([, named]) => named === language).map(([, , text = ""]) => text);
}

/** It stops at the first command that fails. The built command is on its PATH, under both names. */
export function shell(script: string, { cwd, env }: Options = {}) {
  const bin = Folder.temporary();
  chmodSync(ENTRY, 0o755);
  for (const name of ["mapreduce", "kubectl-mapreduce"]) symlinkSync(ENTRY, bin.at(name));
  const PATH = [bin.path, dirname(process.execPath), process.env.PATH].join(delimiter);
  return mapreduce(["-ec", script], { program: ["sh"], cwd, env: { ...env, PATH } });
}
