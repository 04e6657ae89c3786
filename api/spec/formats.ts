/** The options of the formats. */
import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { count, objectName, separator } from "./fields.ts";

export const encodingSchema = objectName.refine(
  isEncoding,
  "expected a WHATWG label, such as utf-8, utf-16 or windows-1252",
);

const delimiter = separator
  .regex(/^[^"\r\n]+$/, "cannot hold a quote or a line end")
  .refine((text) => text !== "\\t", 'is a backslash and a t. For a tab, write "\\t" in double quotes')
  .optional()
  .describe("What stands between cells. Default: a comma.");

export const columnsSchema = z
  .array(z.string().max(1024))
  .min(1)
  .max(LIMITS.columns)
  .refine((names) => new Set(names).size === names.length, "names a column twice");

const punctuation = z
  .string()
  .regex(/^[!-/:-@[-`{-~]?$/, 'must be one mark of punctuation, or "" for none')
  .optional();

const csvInputFields = z.strictObject({
  delimiter,
  quote: punctuation.describe('What encloses a cell, or "" if nothing does. Default: a double quote.'),
  escape: punctuation.describe(
    "What stands before a quote that is text, such as a backslash. Without quotes, it escapes any character. Default: a quote is doubled.",
  ),
  comment: separator.optional().describe("Skip the lines that start with this, such as #."),
  header: z
    .boolean()
    .optional()
    .describe("Whether the first row names the columns. Default: true, unless columns is set."),
  columns: columnsSchema
    .optional()
    .describe("The columns' names, in order. With neither these nor a header, a row is an array."),
  skipRows: count(0)
    .optional()
    .describe("How many rows to skip before the header, blank ones and comments included."),
});
export const csvInputSchema = csvInputFields.refine(
  ({ delimiter: between = ",", quote, escape: escapeMark }) =>
    [quote, escapeMark].every((mark) => !mark || !between.includes(mark)),
  { path: ["delimiter"], message: "cannot hold the quote or the escape" },
);
export type CsvInput = z.infer<typeof csvInputSchema>;

export const csvOutputSchema = z.strictObject({
  delimiter,
  header: z.boolean().optional().describe("Start each part with the columns' names. Default: true."),
  columns: columnsSchema
    .optional()
    .describe("The columns' names, in order. Default: the fields of each part's first row."),
  escapeFormulas: z
    .boolean()
    .optional()
    .describe("Put an apostrophe before text that a spreadsheet would run as a formula."),
});
export type CsvOutput = z.infer<typeof csvOutputSchema>;

export const parquetInputSchema = z.strictObject({
  columns: columnsSchema
    .optional()
    .describe("The columns to read. One that only some files have is null in the others. Default: all."),
  binaryAsString: z
    .boolean()
    .optional()
    .describe("Read binary columns that have no mark as text, as Impala and old Hive wrote it."),
});

/** The most that other programs' decimals hold. */
export const DECIMAL_DIGITS = 38;

const parquetColumnSchema = z
  .strictObject({
    name: z.string().min(1).max(1024).describe("The field of each row that it holds."),
    type: z
      .enum([
        "string",
        "boolean",
        "int32",
        "int64",
        "float",
        "double",
        "decimal",
        "bytes",
        "date",
        "timestamp",
        "localTimestamp",
        "json",
      ])
      .describe("What it holds, besides nulls."),
    scale: z.int().min(0).max(DECIMAL_DIGITS).optional().describe("For decimal: the digits after the point."),
    list: z.boolean().optional().describe("Each cell is a list of this type."),
  })
  .refine(({ type, scale }) => (type === "decimal") === (scale !== undefined), {
    path: ["scale"],
    message: "must be set for the type decimal, and for no other",
  });
export type ParquetColumn = z.infer<typeof parquetColumnSchema>;

export const parquetOutputSchema = z.strictObject({
  columns: z
    .array(parquetColumnSchema)
    .min(1)
    .max(LIMITS.columns)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "names a column twice")
    .optional()
    .describe(
      "The columns, in order. Default: those of the input in a copy, or else the fields of each part's first row, typed by their values.",
    ),
});

/** A check that refuses an option of another format, which would otherwise be ignored in silence. */
export function optionsFit(
  formatsOf: Readonly<Record<string, readonly string[]>>,
): (spec: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (spec, context) => {
    for (const [option, formats] of Object.entries(formatsOf)) {
      if (spec[option] === undefined || formats.includes(String(spec.format ?? "text"))) continue;
      const message = `needs the format ${formats.join(" or ")}. Set format, or remove it`;
      context.addIssue({ code: "custom", path: [option], message });
    }
  };
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}
