/** The fenced blocks of the docs, and a shell in which they run as written. */
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { ENTRY, type Options, start } from "./command.ts";
import { Folder } from "./folder.ts";

function pagesIn(folder: string) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name}`);
}

export const GUIDES = pagesIn("docs/guides");
export const PAGES = ["README.md", ...pagesIn("docs"), ...GUIDES];

/** A `mark` is a word after the language, which readers do not see. `lead` is the prose since the last block. */
export function fencesIn(markdown: string) {
  const found = markdown.matchAll(/(.*?)^```(\w*) ?(\w*)\n(.*?)^```$/gmsy);
  return [...found].map(([, lead = "", language = "", mark = "", text = ""]) => ({
    lead,
    language,
    mark,
    text,
  }));
}

export function blocksOf(page: string, language: string) {
  const fences = fencesIn(readFileSync(page, "utf8"));
  return fences.filter((fence) => fence.language === language).map(({ text }) => text);
}

/** It stops at the first command that fails. The built command is on its PATH, under both names. */
export function startShell(script: string, { cwd, env }: Options = {}) {
  const bin = Folder.temporary();
  chmodSync(ENTRY, 0o755);
  for (const name of ["mapreduce", "kubectl-mapreduce"]) symlinkSync(ENTRY, bin.at(name));
  const PATH = [bin.path, dirname(process.execPath), process.env.PATH].join(delimiter);
  return start(["-ec", script], { program: ["sh"], cwd, env: { ...env, PATH } });
}

export function shell(script: string, options?: Options) {
  return startShell(script, options).done;
}
