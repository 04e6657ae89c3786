import * as z from "zod";
import { count, objectName, path, separator } from "./fields.ts";
import { csvInputSchema, encodingSchema, optionsFit, parquetInputSchema } from "./formats.ts";
import { s3Schema } from "./s3.ts";

const FORMATS_OF = {
  encoding: ["text", "csv", "jsonl", "file"],
  recordDelimiter: ["text"],
  linesPerSplit: ["text", "jsonl"],
  csv: ["csv"],
  parquet: ["parquet"],
};

const fields = z.strictObject({
  path: path.describe(
    "A file, a folder (read recursively) or a glob. Listing skips names that start with _ or a dot.",
  ),
  s3: s3Schema,
  name: objectName.optional().describe("What the module sees as ctx.input.name."),
  subfolders: z
    .enum(["read", "skip", "refuse"])
    .optional()
    .describe("What to do with a folder inside a folder that the path names. Default: read."),
  format: z
    .enum(["text", "csv", "jsonl", "parquet", "sequencefile", "records", "file"])
    .optional()
    .describe("How files are cut into records. Default: text."),
  encoding: encodingSchema
    .optional()
    .describe("How text is stored, as a WHATWG label such as utf-16 or windows-1252. Default: utf-8."),
  csv: csvInputSchema.optional().describe("The options of the format csv."),
  parquet: parquetInputSchema.optional().describe("The options of the format parquet."),
  recordDelimiter: separator
    .optional()
    .describe("For text: what ends a record, in place of LF, CRLF and CR."),
  linesPerSplit: count(1).optional().describe("Give each map task this many lines of one file."),
});
export const inputSchema = fields.superRefine(optionsFit(FORMATS_OF));
export type InputSpec = z.infer<typeof inputSchema>;
