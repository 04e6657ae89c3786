/** A module that is a file of this machine. */
import { basename, parse } from "node:path";
import { LIMITS } from "../../api/limits.ts";
import type { JobSpec } from "../../api/spec.ts";
import { joinBundle } from "../../platform/python-bundle.ts";
import { hasImports } from "./imports.ts";
import { readSource, tooLarge } from "./module-text.ts";
import { isPythonAt } from "./modules.ts";
import { neighboursOf } from "./python-neighbours.ts";

export interface ModuleFile {
  name: string;
  text: string;
}

/** What the spec says about how a module's imports are found. */
export interface ImportRules {
  isPython: boolean;
  /** Their names in the working folder. */
  sideFiles: string[];
}

/** `path` is the module's, as the spec has it. */
export function importRulesOf(spec: JobSpec, path: string): ImportRules {
  const sideFiles = (spec.files ?? []).map(
    (file) => file.name ?? file.configMap?.key ?? basename(file.path ?? ""),
  );
  return { isPython: isPythonAt(spec, path), sideFiles };
}

/** The module as one file, if it has imports. One that cannot be read is left to whoever reads it next. */
export async function bundled(path: string, rules: ImportRules): Promise<ModuleFile | undefined> {
  const source = await readSource(path).catch(() => "");
  const file = await (rules.isPython ? bundledPython(path, source, rules) : bundledJavaScript(path, source));
  if (file && Buffer.byteLength(file.text) > LIMITS.moduleBytes) throw tooLarge(`${path}, with its imports,`);
  return file;
}

export async function wholeModule(path: string, rules: ImportRules): Promise<ModuleFile> {
  return (await bundled(path, rules)) ?? { name: basename(path), text: await readSource(path) };
}

async function bundledJavaScript(path: string, source: string): Promise<ModuleFile | undefined> {
  if (!hasImports(source)) return undefined;
  const text = await (await import("./bundle.ts")).bundle(path);
  return { name: `${parse(path).name}.mjs`, text };
}

async function bundledPython(
  path: string,
  source: string,
  rules: ImportRules,
): Promise<ModuleFile | undefined> {
  const neighbours = await neighboursOf(path, source, rules.sideFiles);
  return neighbours.length > 0 ? { name: basename(path), text: joinBundle(source, neighbours) } : undefined;
}
