import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { PYTHON } from "../tools.ts";

/** Runs a script that stands beside this file, in the folder that it writes to. */
export function runScript(name, folder) {
  return promisify(execFile)(PYTHON, [join(import.meta.dirname, name)], { cwd: folder.path });
}
