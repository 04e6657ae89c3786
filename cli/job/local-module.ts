/** A module that is a file of this machine. */
import { readFile, stat } from "node:fs/promises";
import { basename, parse } from "node:path";
import { JobError, messageOf } from "../../api/job-error.ts";
import { LIMITS, MIB } from "../../api/limits.ts";
import { hasImports } from "./imports.ts";

export interface ModuleFile {
  name: string;
  text: string;
}

/** The module as one file, if it has imports. One that cannot be read is left to whoever reads it next. */
export async function bundled(path: string): Promise<ModuleFile | undefined> {
  const source = await readSource(path).catch(() => "");
  if (!hasImports(source)) return undefined;
  const text = await (await import("./bundle.ts")).bundle(path);
  if (Buffer.byteLength(text) > LIMITS.moduleBytes) throw tooLarge(`${path}, with its imports,`);
  return { name: `${parse(path).name}.mjs`, text };
}

export async function wholeModule(path: string): Promise<ModuleFile> {
  return (await bundled(path)) ?? { name: basename(path), text: await readSource(path) };
}

async function readSource(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size <= LIMITS.moduleBytes)
      return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw new JobError("InvalidModule", `The module ${path} cannot be read: ${messageOf(error)}`);
  }
  throw tooLarge(path);
}

function tooLarge(what: string): JobError {
  const message = `The module ${what} is larger than ${LIMITS.moduleBytes / MIB} MiB. Keep data out of it.`;
  return new JobError("InvalidModule", message);
}
