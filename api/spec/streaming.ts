import * as z from "zod";
import { messageOf } from "../job-error.ts";
import { parseKeyFields } from "../key-fields.ts";
import { KIB } from "../limits.ts";
import { anySize, count, separator } from "./fields.ts";

/** Linux refuses an argument or a variable of 128 KiB. */
const argument = z.string().max(32 * KIB);
export const commandSchema = z.array(argument).min(1).max(256);

export const FRAMINGS = ["text", "keyonlytext", "rawbytes", "typedbytes"] as const;
const OUTPUT_FRAMINGS = [...FRAMINGS, "jsonl"] as const;
export type Framing = (typeof OUTPUT_FRAMINGS)[number];

const pipes = {
  input: z.enum(FRAMINGS).optional().describe("How records reach the command. Default: text."),
  output: z
    .enum(OUTPUT_FRAMINGS)
    .optional()
    .describe("How the command prints records. With jsonl, each line is a row. Default: text."),
  inputSeparator: separator
    .optional()
    .describe("What stands between key and value in its input. Default: a tab."),
  outputSeparator: separator
    .optional()
    .describe("What cuts the lines that it prints into fields. Default: a tab."),
  keyFields: count(1).optional().describe("How many of those fields are the key. Default: 1."),
};

const keyFields = z
  .string()
  .max(1024)
  .superRefine((options, context) => {
    try {
      parseKeyFields(options);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

const variables = z.record(z.string(), argument);

export const streamingSchema = z.strictObject({
  map: z
    .strictObject({
      ...pipes,
      ignoreKey: z
        .boolean()
        .optional()
        .describe(
          "Leave each record's key off the command's text input. Default: true if the key is an offset.",
        ),
      identity: z
        .boolean()
        .optional()
        .describe("Without a command, emit each line under its key, as Hadoop's identity mapper does."),
    })
    .optional()
    .describe("The pipes of map.command."),
  reduce: z
    .strictObject({
      ...pipes,
      aggregate: z
        .boolean()
        .optional()
        .describe(
          "Without a command, combine and reduce keys such as LongValueSum:id, as Hadoop's aggregate does.",
        ),
    })
    .optional()
    .describe("The pipes of reduce.command and map.combineCommand."),
  inputKeySeparator: separator
    .optional()
    .describe(
      "Cut each input line into key and value at the first of these. Default: the key is its offset.",
    ),
  partitionBy: keyFields.optional().describe("The key fields that choose the reducer, such as -k1,2."),
  sortBy: keyFields.optional().describe("The key fields that order records, such as -k1,1 -k2,2nr."),
  keyFieldSeparator: separator.optional().describe("What cuts a key for those two. Default: a tab."),
  ignoreExitStatus: z.boolean().optional().describe("Let a command succeed whatever its exit status."),
  reporterPrefix: separator
    .optional()
    .describe("What starts counter and status lines on standard error. Default: reporter and a colon."),
  properties: variables
    .optional()
    .describe(
      "Hadoop properties for commands to see as variables, with _ for each dot. They change nothing else.",
    ),
  env: variables.optional().describe("Variables for commands alone, taken literally."),
  splits: z
    .strictObject({
      maps: count(1)
        .optional()
        .describe("Cut the input into about this many splits, of at most map.splitSize."),
      minSize: anySize.optional().describe("Cut no split smaller than this."),
      combineFiles: z.boolean().optional().describe("Let small files share a split under a command too."),
    })
    .optional()
    .describe("Hadoop's rules for the size of splits."),
  maxFailedMapsPercent: count(0, 100).optional().describe("map.maxFailedTasks, as a share of the map tasks."),
});
export type StreamingSpec = z.infer<typeof streamingSchema>;
