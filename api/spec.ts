import * as z from "zod";
import { GIB, KIB, LIMITS } from "./limits.ts";
import { parseBytes, SIZE_PATTERN } from "./quantity.ts";

const SIZE_HINT = "expected a size, such as 64Mi or 1000000";

function size(minBytes: number, maxBytes: number, range: string): z.ZodType<string | number> {
  return z
    .union([z.int().min(1), z.string().max(32).regex(SIZE_PATTERN, SIZE_HINT)], SIZE_HINT)
    .refine((value) => !(parseBytes(value) < minBytes || parseBytes(value) > maxBytes), `must be ${range}`);
}

const anySize = size(1, Number.MAX_SAFE_INTEGER, "at least one byte");
const path = z.string().min(1).max(LIMITS.pathChars);
const objectName = z.string().min(1).max(253);
const count = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
const seconds = (min: number): z.ZodInt => count(min, 2 ** 31 - 1);

/** A Kubernetes object that the API server checks when it reaches a pod. */
const passedOn = z.looseObject({});

const input = z.strictObject({
  path: path.describe(
    "A file, a folder (read recursively) or a glob. Listing skips names that start with _ or a dot.",
  ),
  name: objectName.optional().describe("What the module sees as ctx.input.name."),
  format: z.enum(["text"]).optional().describe("How files are cut into records. Default: text."),
});

const output = z.strictObject({
  path: path.describe("The folder that receives the part files and _SUCCESS."),
  format: z.enum(["text"]).optional().describe("How records are written. Default: text."),
  overwrite: z
    .boolean()
    .optional()
    .describe("Replace the parts that an earlier job wrote here, once the new result is complete."),
});

const ONE_SOURCE = "set exactly one of inline, path and configMap";
const module = z
  .strictObject({
    inline: z.string().max(LIMITS.specBytes).optional().describe("The module's source."),
    path: path.optional().describe("A file that holds the module's source."),
    configMap: z
      .strictObject({
        name: objectName.describe("A ConfigMap in the job's namespace."),
        key: objectName.optional().describe("The key that holds the source. Default: the only key."),
      })
      .optional()
      .describe("A ConfigMap that holds the module's source."),
  })
  .refine(
    (sources) => Object.values(sources).filter((source) => source !== undefined).length === 1,
    ONE_SOURCE,
  )
  .meta({
    "x-kubernetes-validations": [
      {
        rule: "[has(self.inline), has(self.path), has(self.configMap)].exists_one(x, x)",
        message: ONE_SOURCE,
      },
    ],
  });

const roleSettings = {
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
  splitSize: anySize
    .optional()
    .describe("The input of one map task. Default: an eighth of the input, from 8Mi to 64Mi."),
  sortBuffer: size(KIB, GIB, "from 1Ki to 1Gi")
    .optional()
    .describe("The memory in which a map task sorts before it spills, from 1Ki to 1Gi. Default: 96Mi."),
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
    input: z.array(input).min(1).max(LIMITS.inputs).describe("What the job reads, in order."),
    output: output.describe("Where the job writes."),
    module: module
      .optional()
      .describe("The job's code: one JavaScript or TypeScript module. A job without one sorts its input."),
    params: passedOn.optional().describe("Settings for the code, which sees them as ctx.params."),
    map: map.optional().describe("The map tasks and their pods."),
    reduce: reduce.optional().describe("The reduce tasks and their pods."),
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
