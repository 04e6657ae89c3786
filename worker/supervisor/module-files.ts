import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import { moduleFileName, pythonFileName } from "../attempt/user-module.ts";

/** Puts a job's modules where a worker's children load them. */
export function writeModules(scratch: string, modules: readonly CompiledModule[]): void {
  for (const [place, module] of modules.entries()) {
    const path = join(scratch, module.python ? pythonFileName(place, module) : moduleFileName(place));
    for (const [name, text] of module.python?.neighbours ?? []) write(join(dirname(path), name), text);
    write(path, module.code);
  }
}

/** In one step, since another slot's child may be reading the file. */
function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.draft`, text);
  renameSync(`${path}.draft`, path);
}
