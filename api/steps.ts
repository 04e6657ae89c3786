import { isPython, type ModuleSpec } from "./spec/code.ts";
import { dataflowOf, type Flow } from "./spec/dataflow.ts";
import type { StepSpec } from "./spec/steps.ts";
import type { JobSpec } from "./spec.ts";

/** What code sees as the name of the one step of a job without `steps`. */
export const SOLE_STEP = "main";

/** A step with all that it inherits from its job. */
export interface Step extends Flow, Pick<StepSpec, "name" | "sort" | "streaming" | "image"> {
  index: number;
  map: NonNullable<StepSpec["map"]>;
  reduce: NonNullable<StepSpec["reduce"]>;
  params: Record<string, unknown>;
  /** Unset where the step uses the job's module, or none. */
  ownModule: StepSpec["module"];
  codeVersion: string | undefined;
}

/** A job without `steps` is a job of one step. The spec must be valid. */
export function stepsOf(spec: JobSpec): Step[] {
  const sole: StepSpec = { name: SOLE_STEP, sort: spec.sort, streaming: spec.streaming };
  return dataflowOf(spec).map((flow, index) => {
    const own = spec.steps?.[index] ?? sole;
    return {
      ...flow,
      index,
      name: own.name,
      sort: own.sort,
      streaming: own.streaming,
      image: own.image ?? spec.image,
      map: { ...spec.map, ...own.map },
      reduce: { ...spec.reduce, ...own.reduce },
      params: { ...spec.params, ...own.params },
      ownModule: own.module,
      codeVersion: own.checkpoint?.codeVersion ?? spec.checkpoint?.codeVersion,
    };
  });
}

/** The job's module, and its steps' own. */
export function modulesOf({ module, steps = [] }: JobSpec): ModuleSpec[] {
  return [module, ...steps.map((step) => step.module)].filter((each) => each !== undefined);
}

export function hasPython(spec: JobSpec): boolean {
  return modulesOf(spec).some(isPython);
}

/** Such a step needs no code of a module. */
export function hasCommand({ map, reduce, streaming }: Step): boolean {
  const commands = [map.command, map.combineCommand, reduce.command];
  return [...commands, streaming?.map?.identity, streaming?.reduce?.aggregate].some(Boolean);
}
