import { readFile, stat } from "node:fs/promises";
import { JobError, messageOf } from "../../api/job-error.ts";
import { LIMITS, MIB } from "../../api/limits.ts";

export async function readSource(path: string): Promise<string> {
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

export function tooLarge(what: string): JobError {
  const message = `The module ${what} is larger than ${LIMITS.moduleBytes / MIB} MiB. Keep data out of it.`;
  return new JobError("InvalidModule", message);
}
