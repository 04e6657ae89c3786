import * as z from "zod";
import { GIB, KIB, LIMITS } from "./limits.ts";
import { fileSchema, moduleSchema } from "./spec/code.ts";
import { anySize, count, objectName, passedOn, path, seconds, size } from "./spec/fields.ts";
import { inputSchema } from "./spec/input.ts";
import { outputSchema } from "./spec/output.ts";
import { shuffleSchema } from "./spec/shuffle.ts";
import { sortSchema } from "./spec/sort.ts";
import { commandSchema, streamingSchema } from "./spec/streaming.ts";

const roleSettings = {
  command: commandSchema
    .optional()
    .describe(
      "A program and its arguments, which speaks Hadoop Streaming's protocol in place of the module's function.",
    ),
  maxPods: count(1, LIMITS.podsPerRole)
    .optional()
    .describe("The most pods of this role, and the most of its tasks that run at once. Default: 8."),
  maxAttempts: count(1, 100).optional().describe("How often a task may fail. Default: 4."),
  speculative: z.boolean().optional().describe("Give stragglers a backup attempt. Default: true."),
  progressTimeoutSeconds: seconds(0)
    .optional()
    .describe("Fail an attempt that makes no progress for this long; 0 is never. Default: 600."),
  resources: passedOn
    .optional()
    .describe("The main container's resources. Default: requests of 500m CPU and 512Mi of memory."),
  podTemplate: passedOn.optional().describe("A PodTemplateSpec for this role, merged after the job's."),
};

const map = z.strictObject({
  ...roleSettings,
  combineCommand: commandSchema
    .optional()
    .describe("A command that shortens a map's sorted output. It reads and prints as a reduce command does."),
  splitSize: anySize
    .optional()
    .describe("The input of one map task. Default: an eighth of the input, from 8Mi to 64Mi."),
  sortBuffer: size(KIB, GIB, "from 1Ki to 1Gi")
    .optional()
    .describe("The memory in which a map task sorts before it spills, from 1Ki to 1Gi. Default: 96Mi."),
  concurrency: count(1, LIMITS.concurrency)
    .optional()
    .describe("How many calls of an async map may overlap in one task. Their order is kept. Default: 1."),
  maxBadRecords: count(0)
    .optional()
    .describe(
      "How many records of the job may be skipped and saved, if they do not parse or make map throw. Default: 0.",
    ),
  maxFailedTasks: count(0, LIMITS.mapTasks)
    .optional()
    .describe("How many map tasks may use up their attempts and be left out of the result. Default: 0."),
});

const reduce = z.strictObject({
  ...roleSettings,
  tasks: count(0, LIMITS.reduceTasks)
    .optional()
    .describe("The number of reducers and of parts; 0 is a map-only job. Default: one per 128Mi of input."),
});

const scratch = z.strictObject({
  size: anySize.describe("The most that one worker may spill."),
  storageClassName: objectName
    .optional()
    .describe("Give each worker a volume of this class, in place of its node's disk."),
});

const envVar = z.looseObject({ name: objectName, value: z.string().optional() });
const list = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).max(256).optional();

export const specSchema = z
  .strictObject({
    input: z.array(inputSchema).min(1).max(LIMITS.inputs).describe("What the job reads, in order."),
    output: outputSchema.describe("Where the job writes."),
    module: moduleSchema
      .optional()
      .describe("The job's code: one JavaScript or TypeScript module. A job without one sorts its input."),
    params: passedOn.optional().describe("Settings for the code, which sees them as ctx.params."),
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
      .describe("The workers' image, which need not contain Node. Default: the operator's."),
    map: map.optional().describe("The map tasks and their pods."),
    reduce: reduce.optional().describe("The reduce tasks and their pods."),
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
    suspend: z.boolean().optional().describe("Remove the job's pods until this is false again."),
    activeDeadlineSeconds: seconds(1)
      .optional()
      .describe("Fail the job when it has been active for this long. Resuming starts the count again."),
    ttlSecondsAfterFinished: seconds(0)
      .optional()
      .describe("Delete the job this long after it finishes. Its output stays."),
  })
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
