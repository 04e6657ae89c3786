/** Checks a test's steps as a spec's are checked, and finds each one's functions. */

import * as z from "zod";
import { DEFAULT_BATCH_SIZE } from "../../api/defaults.ts";
import type { InMemoryOptions, InMemoryStep } from "../../api/module.ts";
import { checkDataflow, dataflowOf, type Flow } from "../../api/spec/dataflow.ts";
import { stepsSchema } from "../../api/spec/steps.ts";
import { SOLE_STEP } from "../../api/steps.ts";
import { validate } from "../../api/validation.ts";
import { present } from "../../platform/assert.ts";
import type { UserModule } from "../../worker/attempt/user-module.ts";
import type { InputEntry } from "./inputs.ts";

export interface RunnableStep extends Flow {
  index: number;
  name: string;
  functions: UserModule;
  params: object;
  sort: InMemoryOptions["sort"];
  batchSize: number;
  isMapOnly: boolean;
  /** Whether it writes the job's output itself, and so may write into folders. */
  writesOutput: boolean;
  /** What its attempts' ids begin with. */
  idPrefix: string | undefined;
}

const wiringSchema = z
  .object({ input: z.array(z.object({ name: z.string().optional() })), steps: stepsSchema })
  .superRefine(checkDataflow);

export function runnableSteps(
  module: object,
  inputs: readonly InputEntry[],
  options: InMemoryOptions,
): RunnableStep[] {
  const { steps, params = {}, sort, mapOnly = false, batchSize = DEFAULT_BATCH_SIZE } = options;
  if (!steps) {
    const flow = present(dataflowOf({ input: inputs })[0], "the only step");
    const settings = { params, sort, batchSize, isMapOnly: mapOnly, writesOutput: true, idPrefix: undefined };
    return [{ ...flow, ...settings, index: 0, name: SOLE_STEP, functions: module }];
  }
  if (sort)
    throw new TypeError("sort cannot stand beside steps. Move it into the step that it is meant for.");
  const wiring = validate(wiringSchema, {
    input: inputs,
    steps: steps.map((step) => ({ ...step, module: undefined })),
  });
  return dataflowOf(wiring).map((flow, index) => {
    const step = present(steps[index], "a step");
    const { map, reduce } = present(wiring.steps[index], "a step");
    if (map?.command ?? map?.combineCommand ?? reduce?.command)
      throw new TypeError(
        `the step ${step.name} has a command, which cannot run in memory. Use mapreduce run.`,
      );
    return {
      ...flow,
      index,
      name: step.name,
      functions: functionsOf(step, module),
      params: { ...params, ...step.params },
      sort: step.sort,
      batchSize: map?.batchSize ?? batchSize,
      isMapOnly: reduce?.tasks === undefined ? mapOnly : reduce.tasks === 0,
      writesOutput: index === steps.length - 1 && !flow.loop,
      idPrefix: step.name,
    };
  });
}

function functionsOf({ name, module: own }: InMemoryStep, module: object): UserModule {
  if (own) {
    const isSpecField = ["path", "inline", "configMap"].includes(Object.keys(own).join());
    if (!isSpecField) return own;
    throw new TypeError(
      `the module of the step ${name} cannot be loaded here. Import it, and give that as its module.`,
    );
  }
  const exported: unknown = Object.hasOwn(module, name) ? Reflect.get(module, name) : undefined;
  if (typeof exported === "object" && exported !== null) return exported;
  throw new TypeError(
    `the module exports no object for the step ${name}. Add: export const ${name} = { map, reduce };`,
  );
}
