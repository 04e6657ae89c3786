import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { JobError } from "../../../api/job-error.ts";
import { MODULE_EXPORTS, MODULE_FUNCTIONS } from "../../../api/names.ts";
import type { UserModule } from "../../attempt/user-module.ts";
import { describeType } from "../../engine/encoding/data.ts";

const MUST_BE_SYNCHRONOUS: readonly string[] = ["combine", "partition"];

/** The query makes it a new module to Node, so its top level runs afresh for each attempt. */
export async function loadModule(path: string, attemptId: string): Promise<UserModule> {
  const exports: Record<string, unknown> = await import(`${pathToFileURL(path)}?${attemptId}`);
  for (const name of MODULE_FUNCTIONS)
    if (exports[name] !== undefined) check(name, problemWith(name, exports[name]));
  checkFormat("inputFormat", exports.inputFormat, ["read"], ["splits"]);
  checkFormat("outputFormat", exports.outputFormat, ["open"], []);
  return Object.fromEntries(MODULE_EXPORTS.map((name) => [name, exports[name]]));
}

function checkFormat(name: string, format: unknown, required: string[], optional: string[]): void {
  if (format === undefined) return;
  const methods: Record<string, unknown> = Object(format);
  for (const method of [...required, ...optional.filter((each) => methods[each] !== undefined)]) {
    if (typeof methods[method] !== "function")
      check(`${name}.${method}`, problemWith(method, methods[method]));
  }
}

function check(name: string, problem: string | undefined): void {
  if (problem) throw new JobError("InvalidModule", `The module's export "${name}" ${problem}`);
}

function problemWith(name: string, value: unknown): string | undefined {
  if (typeof value !== "function") return `is ${describeType(value)}. It must be a function.`;
  if (types.isGeneratorFunction(value))
    return "is a generator. Make it a plain function that calls ctx.emit.";
  if (types.isAsyncFunction(value) && MUST_BE_SYNCHRONOUS.includes(name)) return "cannot be async.";
  return undefined;
}
