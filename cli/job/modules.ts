/** The modules of a spec: the job's, and its steps' own. */

import { isPython, type ModuleSpec } from "../../api/spec/code.ts";
import type { JobSpec } from "../../api/spec.ts";
import { modulesOf } from "../../api/steps.ts";

export type { ModuleSpec };

/** Each once, however many steps name it. */
export function modulePathsOf(spec: JobSpec): string[] {
  return [...new Set(modulesOf(spec).flatMap(({ path }) => path ?? []))];
}

export function isPythonAt(spec: JobSpec, path: string): boolean {
  return modulesOf(spec).some((module) => module.path === path && isPython(module));
}

/** `field` names the module's place in the spec, for an error. */
export function mapModules(
  spec: JobSpec,
  change: (module: ModuleSpec, field: string) => ModuleSpec,
): JobSpec {
  const steps = spec.steps?.map((step, index) =>
    step.module ? { ...step, module: change(step.module, `spec.steps[${index}].module`) } : step,
  );
  return { ...spec, module: spec.module && change(spec.module, "spec.module"), steps };
}

/** Modules whose paths are not in `replacements` stay. */
export function replaceModules(
  spec: JobSpec,
  replacements: ReadonlyMap<string | undefined, ModuleSpec>,
): JobSpec {
  return mapModules(spec, (module) => {
    const source = replacements.get(module.path);
    return source ? withSource(module, source) : module;
  });
}

/** The same module from another place, whose name may no longer tell its language. */
export function withSource(module: ModuleSpec, source: ModuleSpec): ModuleSpec {
  const { language = isPython(module) ? "python" : undefined, requirements } = module;
  return { ...source, ...(language && { language }), ...(requirements && { requirements }) };
}
