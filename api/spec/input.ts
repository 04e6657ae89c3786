import * as z from "zod";
import { count, objectName, path, separator } from "./fields.ts";
import { csvInputSchema, encodingSchema, optionsFit, parquetInputSchema } from "./formats.ts";
import { s3Schema } from "./s3.ts";

const FORMATS_OF = {
  encoding: ["text", "csv", "jsonl", "json", "file"],
  compression: ["text", "csv", "jsonl", "json", "avro", "warc", "file"],
  recordDelimiter: ["text"],
  linesPerSplit: ["text", "jsonl"],
  csv: ["csv"],
  parquet: ["parquet"],
};

const fields = z.strictObject({
  path: path.describe(
    "A file, a folder (read recursively) or a glob. Listing skips names that start with _ or a dot, unless hidden is set.",
  ),
  s3: s3Schema,
  name: objectName.optional().describe("What the module sees as ctx.input.name."),
  subfolders: z
    .enum(["read", "skip", "refuse"])
    .optional()
    .describe("What to do with a folder inside a folder that the path names. Default: read."),
  hidden: z
    .boolean()
    .optional()
    .describe("Also list names that start with _ or a dot, but never a job's bookkeeping, such as _SUCCESS."),
  allowEmpty: z
    .boolean()
    .optional()
    .describe(
      "Whether the entry may hold no file. With true, the path need not match anything. Default: a warning.",
    ),
  partitions: z
    .boolean()
    .optional()
    .describe(
      "Add the name=value folders below the path to each row, as strings or null. Default: a warning if there are any.",
    ),
  format: z
    .enum(["text", "csv", "jsonl", "json", "parquet", "avro", "sequencefile", "records", "warc", "file"])
    .optional()
    .describe("How files are cut into records. Default: text."),
  compression: z
    .enum(["none", "gzip", "bzip2", "deflate", "zstd", "snappy", "xz", "lz4"])
    .optional()
    .describe(
      "How the files are compressed, whatever their suffixes say. With none, their bytes are read as they are, even if they look like an archive or another format. Default: by each file's suffix.",
    ),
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
