import * as z from "zod";
import { present } from "../../platform/assert.ts";
import { jobConfigSchema } from "../../platform/protocol/config.ts";
import { naturalSchema } from "../../platform/protocol/fields.ts";
import type { FilePiece } from "../../platform/protocol/task.ts";
import { podSurroundingsSchema } from "../../platform/surroundings.ts";
import type { Range } from "../core/stage-spec.ts";

export const inputFileSchema = z.object({
  input: naturalSchema,
  path: z.string(),
  version: z.string(),
  /** Only under a checkpoint, since it also changes with the file's owner and links. */
  stamp: z.string().optional(),
  sizeBytes: naturalSchema,
});
export type InputFile = z.infer<typeof inputFileSchema>;

const blockSchema = z.object({ start: naturalSchema, end: naturalSchema, hosts: z.array(z.string()) });

/** A plan of version 1 had already fixed the tasks of its one step, and its journals speak of exactly those. */
export const fixedTasksSchema = z.object({
  splits: z.array(z.array(z.tuple([naturalSchema, naturalSchema, naturalSchema, z.boolean().optional()]))),
  moduleSplits: z.array(z.unknown()).optional(),
  hosts: z.array(z.array(z.string())).optional(),
  reducers: naturalSchema,
  cuts: z.array(z.string()).optional(),
});

/** All that a job has found out about the world. It is stored once, so every AppMaster plans the same stages from it. */
export const planSchema = z.object({
  version: z.literal(2),
  config: jobConfigSchema,
  /** For each step, the place in `config.modules` of a module of its own. */
  ownModules: z.array(naturalSchema.nullable()),
  files: z.array(inputFileSchema),
  /** How many hidden names the listing left out. Older plans lack it. */
  hiddenFiles: naturalSchema.optional(),
  /** For each of `files`, the machines that hold its ranges. It is unset if no storage of the input knows. */
  blocks: z.array(z.array(blockSchema)).optional(),
  /** The place of the step whose result is the output, under `--until`. */
  until: naturalSchema.optional(),
  fixed: fixedTasksSchema.optional(),
  /** Under a checkpoint: the digest of each of `config.modules`, and what the chart adds to the workers. */
  keyed: z.object({ modules: z.array(z.string()), chart: podSurroundingsSchema.optional() }).optional(),
  /** The output's latest commit at planning. This job's must be the next. */
  baseCommit: naturalSchema,
  /** The output's folder did not exist, so a job that fails takes it away again. */
  madeOutput: z.boolean(),
  warnings: z.array(z.string()),
});
export type Plan = z.infer<typeof planSchema>;

export function fileAt({ files }: Pick<Plan, "files">, number: number): InputFile {
  return present(files[number], `input file ${number}`);
}

export function piecesOf(plan: Pick<Plan, "files">, ranges: readonly Range[]): FilePiece[] {
  return ranges.map(([number, start, end, inQuotes, share]) => {
    const { input, path, version, sizeBytes } = fileAt(plan, number);
    return { input, path, version, sizeBytes, start, end, inQuotes, share };
  });
}
