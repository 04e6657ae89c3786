import * as z from "zod";
import { path } from "./fields.ts";
import { csvOutputSchema, optionsFit } from "./formats.ts";
import { s3Schema } from "./s3.ts";

const FORMATS_OF = { separator: ["text"], csv: ["csv"] };

const fields = z.strictObject({
  path: path.describe("The folder that receives the part files and _SUCCESS."),
  s3: s3Schema,
  format: z.enum(["text", "csv", "jsonl"]).optional().describe("How records are written. Default: text."),
  csv: csvOutputSchema.optional().describe("The options of the format csv."),
  compression: z
    .enum(["none", "gzip", "deflate", "zstd"])
    .optional()
    .describe("How the parts are compressed. Their names get the usual suffix. Default: none."),
  separator: z
    .string()
    .max(256)
    .optional()
    .describe("For text: what stands between key and value. Default: a tab."),
  omitEmptyParts: z.boolean().optional().describe("Write no part for a task that has no records."),
  overwrite: z
    .boolean()
    .optional()
    .describe("Replace the parts that an earlier job wrote here, once the new result is complete."),
});
export const outputSchema = fields.superRefine(optionsFit(FORMATS_OF));
export type OutputSpec = z.infer<typeof outputSchema>;
