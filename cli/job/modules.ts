/** The modules of a spec: the job's, and its steps' own. */
import type { JobSpec } from "../../api/spec.ts";

export type ModuleSpec = NonNullable<JobSpec["module"]>;

/** Each once, however many steps name it. */
export function modulePathsOf({ module, steps = [] }: JobSpec): string[] {
  const modules = [module, ...steps.map((step) => step.module)];
  return [...new Set(modules.flatMap((each) => each?.path ?? []))];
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
  return mapModules(spec, (module) => replacements.get(module.path) ?? module);
}
