/** Reads and compiles a job's modules, and checks that they export what its steps need. */

import { JobError } from "../../api/job-error.ts";
import { MODULE_EXPORTS, MODULE_FUNCTIONS } from "../../api/names.ts";
import { isPython, type ModuleSpec } from "../../api/spec/code.ts";
import type { JobSpec } from "../../api/spec.ts";
import { hasCommand, type Step, stepsOf } from "../../api/steps.ts";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import type { Plan } from "../planner/plan.ts";
import { compileModule } from "./compile-module.ts";
import { readModule } from "./module-source.ts";
import { pythonModule, refusePythonInDisguise } from "./python-module.ts";

const FORMATS = ["inputFormat", "outputFormat"];

export async function loadModules(
  spec: JobSpec,
  storageFor: StorageResolver,
): Promise<Pick<Plan, "ownModules"> & { modules: CompiledModule[] }> {
  const load = async (module: ModuleSpec, step?: number): Promise<CompiledModule> => {
    const source = await readModule(module, step, storageFor);
    if (isPython(module)) return pythonModule(source, module);
    refusePythonInDisguise(source, module);
    return compileModule(source);
  };
  const shared = spec.module && (await load(spec.module));
  // What a Python module holds is checked once a worker has run it.
  if (shared && !shared.python && !spec.steps) requireOneOf(MODULE_EXPORTS, shared);
  const modules = shared ? [shared] : [];
  const ownModules: Plan["ownModules"] = [];
  for (const step of stepsOf(spec)) {
    const own = step.ownModule && (await load(step.ownModule, step.index));
    if (own && !own.python) checkOwnModule(own, step);
    if (!own && spec.steps && !shared?.python) requireExport(shared, step);
    ownModules.push(own ? modules.push(own) - 1 : null);
  }
  return { modules, ownModules };
}

function requireOneOf(names: readonly string[], module: CompiledModule): void {
  if (names.some((name) => module.exports.includes(name))) return;
  const example = "Write: export function map(record, ctx) {}";
  throw invalid(`${module.name} exports none of ${names.join(", ")}. ${whatItExports(module)} ${example}`);
}

function checkOwnModule(module: CompiledModule, { name }: Step): void {
  const format = FORMATS.find((each) => module.exports.includes(each));
  if (format)
    throw invalid(`The module of the step ${name} exports ${format}. Export it from the job's module.`);
  requireOneOf(MODULE_FUNCTIONS, module);
}

function requireExport(module: CompiledModule | undefined, step: Step): void {
  const { name } = step;
  if (FORMATS.includes(name))
    throw invalid(`A step cannot be named ${name}, since that export is a format. Rename it.`);
  if (hasCommand(step) || module?.exports.includes(name)) return;
  const found = module
    ? `${module.name} has no such export. ${whatItExports(module)}`
    : "the job has no module.";
  const example = `Write: export const ${name} = { map, reduce }, or {} for a step with no code.`;
  throw invalid(`The step ${name} needs an export of its name, but ${found} ${example}`);
}

function whatItExports({ exports }: CompiledModule): string {
  return exports.length > 0 ? `It exports ${exports.join(", ")}.` : "It exports nothing.";
}

function invalid(message: string): JobError {
  return new JobError("InvalidModule", message);
}
