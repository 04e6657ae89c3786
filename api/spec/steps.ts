import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { stepCheckpointSchema } from "./checkpoint.ts";
import { moduleSchema } from "./code.ts";
import { count, objectName, passedOn } from "./fields.ts";
import { mapSchema, reduceSchema } from "./roles.ts";
import { sortSchema } from "./sort.ts";
import { streamingSchema } from "./streaming.ts";

const stepName = z
  .string()
  .max(LIMITS.stepNameChars)
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "expected an identifier, such as rank or term_counts");

const sourceNames = z.array(objectName).max(LIMITS.inputs);

const repeatSchema = z.strictObject({
  maxRounds: count(1, LIMITS.rounds).describe("The most rounds. Without while, exactly so many run."),
  while: z
    .string()
    .min(1)
    .max(LIMITS.counterNameChars)
    .optional()
    .describe(
      "A counter of the group user. Another round follows while its sum over a round is above `above`.",
    ),
  above: z.number().optional().describe("What the counter must exceed. Default: 0."),
  since: stepName.optional().describe("The loop's first step. Default: this one."),
  replaces: objectName
    .optional()
    .describe(
      "What the last round's result stands in for, from the second round on. Default: the first entry of the first step's from.",
    ),
});

const stepSchema = z.strictObject({
  name: stepName.describe(
    "The module's export of this name is an object that holds the step's functions. In Python it is a class.",
  ),
  from: sourceNames
    .min(1)
    .optional()
    .describe(
      "The inputs and earlier steps that it reads, in order. Default: the step before, or for the first step all inputs, less what it broadcasts.",
    ),
  broadcast: sourceNames
    .optional()
    .describe("Inputs and earlier steps that each task may read whole, through ctx.read(name)."),
  repeat: repeatSchema.optional().describe("Makes this step the end of a loop."),
  module: moduleSchema
    .optional()
    .describe("A module of the step's own, whose top level holds its functions."),
  params: passedOn.optional().describe("Merged over the job's params, by top-level field."),
  image: objectName.optional().describe("The image of the step's workers. Default: the job's."),
  map: mapSchema
    .omit({ maxPods: true })
    .optional()
    .describe("Merged over the job's map, by top-level field. It has the same fields, but for maxPods."),
  reduce: reduceSchema
    .omit({ maxPods: true })
    .optional()
    .describe("Merged over the job's reduce, by top-level field. It has the same fields, but for maxPods."),
  checkpoint: stepCheckpointSchema
    .optional()
    .describe("The step's own codeVersion, in a job with a checkpoint."),
  sort: sortSchema.optional().describe("As the sort of a job without steps."),
  streaming: streamingSchema.optional().describe("As the streaming of a job without steps."),
});
export type StepSpec = z.infer<typeof stepSchema>;

export const stepsSchema = z.array(stepSchema).min(1).max(LIMITS.steps);

interface JobCode {
  steps?: unknown;
  sort?: unknown;
  streaming?: unknown;
  map?: { command?: unknown; combineCommand?: unknown };
  reduce?: { command?: unknown };
}

/** These say what one map and reduce does, so beside `steps` it would be unclear which is meant. */
export function refuseCodeBesideSteps(spec: JobCode, context: z.RefinementCtx): void {
  if (spec.steps === undefined) return;
  const fields = {
    sort: spec.sort,
    streaming: spec.streaming,
    "map.command": spec.map?.command,
    "map.combineCommand": spec.map?.combineCommand,
    "reduce.command": spec.reduce?.command,
  };
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const message = "cannot stand beside steps. Move it into the step that it is meant for.";
    context.addIssue({ code: "custom", path: field.split("."), message });
  }
}
