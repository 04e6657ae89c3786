import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { JobError } from "../../api/job-error.ts";
import { MODULE_EXPORTS } from "../../api/names.ts";
import { describeType } from "../engine/encoding/data.ts";
import type { UserModule } from "../task/user-module.ts";

const MUST_BE_SYNCHRONOUS: readonly string[] = ["combine", "partition"];

/** The query makes it a new module to Node, so its top level runs afresh for each attempt. */
export async function loadModule(path: string, attemptId: string): Promise<UserModule> {
  const exports: Record<string, unknown> = await import(`${pathToFileURL(path)}?${attemptId}`);
  for (const name of MODULE_EXPORTS) {
    const problem = exports[name] === undefined ? undefined : problemWith(name, exports[name]);
    if (problem) throw new JobError("InvalidModule", `The module's export "${name}" ${problem}`);
  }
  return Object.fromEntries(MODULE_EXPORTS.map((name) => [name, exports[name]]));
}

function problemWith(name: string, value: unknown): string | undefined {
  if (typeof value !== "function") return `is ${describeType(value)}. It must be a function.`;
  if (types.isGeneratorFunction(value))
    return "is a generator. Make it a plain function that calls ctx.emit.";
  if (types.isAsyncFunction(value) && MUST_BE_SYNCHRONOUS.includes(name)) return "cannot be async.";
  return undefined;
}
