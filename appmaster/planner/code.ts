/** Which module holds which of a step's code. */
import { MODULE_FUNCTIONS } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Step } from "../../api/steps.ts";
import { present } from "../../platform/assert.ts";
import type { CodePlaces } from "../../platform/protocol/config.ts";
import type { Plan } from "./plan.ts";

/** The job's own module comes first in the plan. */
export const JOBS_MODULE = 0;

export type Modules = Pick<Plan, "ownModules" | "until"> & {
  config: Pick<Plan["config"], "modules" | "sampleRecords">;
};

export function functionsOf(
  spec: JobSpec,
  plan: Modules,
  step: Step,
): Pick<CodePlaces, "functions" | "export"> {
  const own = plan.ownModules[step.index] ?? undefined;
  if (own !== undefined) return { functions: own };
  if (!spec.steps) return spec.module ? { functions: JOBS_MODULE } : {};
  const mayHaveIt =
    isPythonAt(plan, spec.module && JOBS_MODULE) || jobExports(spec, plan).includes(step.name);
  return mayHaveIt ? { functions: JOBS_MODULE, export: step.name } : {};
}

/** Undefined where they are the fields of an object or are in Python, which only running the module can tell. */
export function functionNamesOf(spec: JobSpec, plan: Modules, step: Step): string[] | undefined {
  const place = functionsOf(spec, plan, step);
  if (place.export !== undefined || isPythonAt(plan, place.functions)) return undefined;
  if (place.functions === undefined) return [];
  const { exports } = present(plan.config.modules[place.functions], "a step's module");
  return MODULE_FUNCTIONS.filter((name) => exports.includes(name));
}

/** `--until` writes JSON Lines, whatever the module's `outputFormat` is. */
export function formatsOf(spec: JobSpec, plan: Modules): Pick<CodePlaces, "inputFormat" | "outputFormat"> {
  const placeOf = (name: string): number | undefined =>
    jobExports(spec, plan).includes(name) ? JOBS_MODULE : undefined;
  return {
    inputFormat: placeOf("inputFormat"),
    outputFormat: writesRealOutput(plan) ? placeOf("outputFormat") : undefined,
  };
}

export function jobExports(spec: JobSpec, plan: Modules): readonly string[] {
  return spec.module ? present(plan.config.modules[JOBS_MODULE], "the job's module").exports : [];
}

export function isPythonAt(plan: Modules, place: number | undefined): boolean {
  return place !== undefined && plan.config.modules[place]?.python !== undefined;
}

/** A module's own format may write anywhere, such as to a database, which a look at a step or a sample must not do. */
function writesRealOutput({ until, config }: Modules): boolean {
  return until === undefined && config.sampleRecords === undefined;
}
