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

export const csvInputSchema = z.strictObject({
  delimiter,
  header: z
    .boolean()
    .optional()
    .describe("Whether the first row names the columns. Default: true, unless columns is set."),
  columns: columnsSchema
    .optional()
    .describe("The columns' names, in order. With neither these nor a header, a row is an array."),
  skipRows: count(0).optional().describe("How many rows to skip before the header, blank ones included."),
});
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
