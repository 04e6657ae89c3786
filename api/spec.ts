import * as z from "zod";
import { KIB, LIMITS } from "./limits.ts";
import { checkpointSchema } from "./spec/checkpoint.ts";
import { fileSchema, moduleSchema } from "./spec/code.ts";
import { checkDataflow } from "./spec/dataflow.ts";
import { anySize, objectName, passedOn, path, seconds } from "./spec/fields.ts";
import { inputSchema } from "./spec/input.ts";
import { outputSchema } from "./spec/output.ts";
import { appMasterSchema, mapSchema, reduceSchema } from "./spec/roles.ts";
import { shuffleSchema } from "./spec/shuffle.ts";
import { sortSchema } from "./spec/sort.ts";
import { refuseCodeBesideSteps, stepsSchema } from "./spec/steps.ts";
import { streamingSchema } from "./spec/streaming.ts";

const scratch = z.strictObject({
  size: anySize.describe("The most that one worker may spill."),
  storageClassName: objectName
    .optional()
    .describe("Give each worker a volume of this class, in place of its node's disk."),
});

const MAX_VARS = 256;
const vars = z
  .record(z.string(), z.string().max(LIMITS.pathChars))
  .refine((values) => Object.keys(values).length <= MAX_VARS, `may have at most ${MAX_VARS} names`)
  .refine(
    (values) => Object.keys(values).every((name) => /^[\w.-]+$/.test(name)),
    "a name may hold only letters, digits, dots, - and _",
  )
  .meta({ maxProperties: MAX_VARS });

const envVar = z.looseObject({ name: objectName, value: z.string().optional() });
const list = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).max(256).optional();

export const specSchema = z
  .strictObject({
    input: z.array(inputSchema).min(1).max(LIMITS.inputs).describe("What the job reads, in order."),
    output: outputSchema.describe("Where the job writes."),
    module: moduleSchema
      .optional()
      .describe(
        "The job's code: one JavaScript, TypeScript or Python module. A job without one sorts its input.",
      ),
    steps: stepsSchema
      .optional()
      .describe(
        "Each is one map and reduce. They run in order, and the last writes the output. Default: one.",
      ),
    checkpoint: checkpointSchema
      .optional()
      .describe(
        "Store each finished task's result. A task whose result is stored does not run, in this job or a later one.",
      ),
    params: passedOn.optional().describe("Settings for the code, which sees them as ctx.params."),
    vars: vars
      .optional()
      .describe(
        "Strings that replace $(name) in the paths of input, output, files and checkpoint, and in the strings of params. $$( stands for $(.",
      ),
    files: z
      .array(fileSchema)
      .max(LIMITS.sideFiles)
      .optional()
      .describe("Side files and archives, placed in each task's working folder."),
    streaming: streamingSchema
      .optional()
      .describe("Separators, key fields and the other options of commands."),
    image: objectName
      .optional()
      .describe(
        "The workers' image, which need not contain Node. Default: the operator's, or for Python the chart's jobs.pythonImage.",
      ),
    map: mapSchema.optional().describe("The map tasks and their pods."),
    reduce: reduceSchema.optional().describe("The reduce tasks and their pods."),
    appMaster: appMasterSchema.optional().describe("The pod that plans, schedules and commits the job."),
    sort: sortSchema.optional().describe("How keys are ordered, grouped and spread over the parts."),
    shuffle: shuffleSchema.optional().describe("How map outputs reach the reducers."),
    env: list(envVar).describe("Environment variables for all of the job's pods, as in a container."),
    envFrom: list(passedOn).describe("Sources of environment variables, as in a container."),
    volumes: list(z.looseObject({ name: objectName })).describe("Volumes for all of the job's pods."),
    volumeMounts: list(z.looseObject({ name: objectName, mountPath: path })).describe(
      "Where those volumes are mounted, as in a container.",
    ),
    serviceAccountName: objectName
      .optional()
      .describe("The pods' service account. Naming one also mounts its token."),
    priorityClassName: objectName.optional().describe("The pods' priority, which also orders the queue."),
    podTemplate: passedOn
      .optional()
      .describe("A PodTemplateSpec for all of the job's pods, as a strategic merge patch."),
    scratch: scratch.optional().describe("Each worker's volume for spills and map outputs."),
    after: z
      .array(objectName)
      .max(LIMITS.dependencies)
      .optional()
      .describe(
        "Jobs of the same namespace that must succeed first. Until then this one is Queued, and has no pod.",
      ),
    suspend: z.boolean().optional().describe("Remove the job's pods until this is false again."),
    activeDeadlineSeconds: seconds(1)
      .optional()
      .describe("Fail the job when it has been active for this long. Resuming starts the count again."),
    ttlSecondsAfterFinished: seconds(0)
      .optional()
      .describe("Delete the job this long after it finishes. Its output stays."),
  })
  .superRefine(refuseCodeBesideSteps)
  .superRefine(checkDataflow)
  .refine(
    (spec) => Buffer.byteLength(JSON.stringify(spec)) <= LIMITS.specBytes,
    `is larger than ${LIMITS.specBytes / KIB} KiB; move the module to a file and use module.path`,
  );

export type JobSpec = z.infer<typeof specSchema>;

/** The fields that may change after a job is made. */
export const MUTABLE_FIELDS: readonly string[] = [
  "suspend",
  "activeDeadlineSeconds",
  "ttlSecondsAfterFinished",
  "map.maxPods",
  "reduce.maxPods",
];
