import * as z from "zod";
import { count, objectName, path, separator } from "./fields.ts";
import { s3Schema } from "./s3.ts";

export const inputSchema = z.strictObject({
  path: path.describe(
    "A file, a folder (read recursively) or a glob. Listing skips names that start with _ or a dot.",
  ),
  s3: s3Schema,
  name: objectName.optional().describe("What the module sees as ctx.input.name."),
  subfolders: z
    .enum(["read", "skip", "refuse"])
    .optional()
    .describe("What to do with a folder inside a folder that the path names. Default: read."),
  format: z.enum(["text"]).optional().describe("How files are cut into records. Default: text."),
  recordDelimiter: separator
    .optional()
    .describe("For text: what ends a record, in place of LF, CRLF and CR."),
  linesPerSplit: count(1).optional().describe("Give each map task this many lines of one file."),
});
export type InputSpec = z.infer<typeof inputSchema>;
