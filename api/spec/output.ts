import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { OUTPUT_FORMAT_NAMES } from "../names.ts";
import { objectName, path } from "./fields.ts";
import { csvOutputSchema, optionsFit, parquetOutputSchema } from "./formats.ts";
import { s3Schema } from "./s3.ts";

const FORMATS_OF = { separator: ["text"], csv: ["csv"], parquet: ["parquet"] };

/** Readers unpack a file by its name. */
const PACKED = /\.(?:gz|bz2|deflate|zstd?|snappy|lz4|xz)$/i;

const fields = z.strictObject({
  path: path.describe("The folder that receives the part files and _SUCCESS."),
  s3: s3Schema,
  format: z.enum(OUTPUT_FORMAT_NAMES).optional().describe("How records are written. Default: text."),
  csv: csvOutputSchema.optional().describe("The options of the format csv."),
  parquet: parquetOutputSchema.optional().describe("The options of the format parquet."),
  compression: z
    .enum(["none", "gzip", "deflate", "zstd", "snappy"])
    .optional()
    .describe(
      "How the parts are compressed. Their names get the usual suffix, except in parquet and records, which compress inside. Default: none, or for parquet snappy.",
    ),
  separator: z
    .string()
    .max(256)
    .optional()
    .describe("For text: what stands between key and value. Default: a tab."),
  suffix: z
    .string()
    .max(64)
    .regex(/^[\w.-]+$/, "may hold only letters, digits, dots, - and _")
    .optional()
    .describe("What ends each part's name, before a compression's suffix, such as .parquet or .csv."),
  omitEmptyParts: z.boolean().optional().describe("Write no part for a task that has no records."),
  overwrite: z
    .boolean()
    .optional()
    .describe("Replace the parts that an earlier job wrote here, once the new result is complete."),
  partitionBy: z
    .array(objectName.regex(/^[^_.]/, "cannot start with _ or a dot, since readers skip such folders"))
    .min(1)
    .max(LIMITS.partitionFields)
    .optional()
    .describe("These fields of each written row become name=value folders, as in Hive, and leave the row."),
  overwritePartitions: z
    .boolean()
    .optional()
    .describe("In place of overwrite: replace the parts of each folder that gets rows, and keep all others."),
});

function checkPartitions(output: z.infer<typeof fields>, context: z.RefinementCtx): void {
  const { partitionBy = [], overwrite, overwritePartitions, csv, parquet } = output;
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: "custom", path: [field], message });
  if (overwrite && overwritePartitions)
    refuse("overwrite", "would remove the folders that overwritePartitions keeps. Set one of the two");
  if (new Set(partitionBy).size < partitionBy.length) refuse("partitionBy", "names a field twice");
  const columns = [...(csv?.columns ?? []), ...(parquet?.columns ?? []).map(({ name }) => name)];
  const listed = partitionBy.find((name) => columns.includes(name));
  if (listed !== undefined)
    refuse("partitionBy", `takes ${listed} out of the rows, so leave it out of columns`);
}

export const outputSchema = fields
  .superRefine(optionsFit(FORMATS_OF))
  .superRefine(checkPartitions)
  .refine(({ suffix = "" }) => !PACKED.test(suffix), {
    path: ["suffix"],
    message: "ends as a compressed file's name does. Set compression, which adds that itself",
  })
  .refine(({ format, compression }) => compression !== "snappy" || format === "parquet", {
    path: ["compression"],
    message: "can be snappy only for the format parquet. Use gzip or zstd",
  })
  .refine(({ format, compression }) => compression !== "deflate" || format !== "parquet", {
    path: ["compression"],
    message: "cannot be deflate for the format parquet. Use snappy, gzip or zstd",
  });
export type OutputSpec = z.infer<typeof outputSchema>;
