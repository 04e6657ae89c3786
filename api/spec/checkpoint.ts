import * as z from "zod";
import { OUTPUT_NAMES } from "../names.ts";
import { objectName, path } from "./fields.ts";
import type { OutputSpec } from "./output.ts";
import { type S3Spec, s3Schema } from "./s3.ts";

export const checkpointSchema = z.strictObject({
  path: path.optional().describe("The folder of the stored results. Default: _checkpoint in the output."),
  s3: s3Schema,
  keep: z
    .boolean()
    .optional()
    .describe(
      "Keep the job's results after its commit, for the next job. Those that an earlier commit kept and this job did not use are removed.",
    ),
  codeVersion: objectName
    .optional()
    .describe(
      "Stands in for the module, the commands and the image. While it stays the same, results are reused although those have changed.",
    ),
});
export type CheckpointSpec = z.infer<typeof checkpointSchema>;

export const stepCheckpointSchema = checkpointSchema.pick({ codeVersion: true });

export interface CheckpointPlace {
  path: string;
  s3?: S3Spec | undefined;
}

/** Undefined for a job without a checkpoint. */
export function checkpointPlaceOf(spec: {
  checkpoint?: CheckpointSpec | undefined;
  output: OutputSpec;
}): CheckpointPlace | undefined {
  const { checkpoint, output } = spec;
  const inOutput = `${output.path.replace(/\/+$/, "")}/${OUTPUT_NAMES.checkpoint}`;
  return checkpoint && { path: checkpoint.path ?? inOutput, s3: checkpoint.s3 };
}
