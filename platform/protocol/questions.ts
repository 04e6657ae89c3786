/**
 * Planning runs no user code, and should not read the input alone. It puts what needs either to a planning stage, as a
 * question. Each task of that stage writes nothing, and gives its answer as JSON.
 */
import * as z from "zod";

export const questionSchema = z.discriminatedUnion("kind", [
  /** Among `steps`, the empty name stands for the module's top level. */
  z.object({ kind: z.literal("exports"), module: z.int(), steps: z.array(z.string()) }),
  z.object({ kind: z.enum(["splits", "lines", "quotes", "columns"]) }),
  z.object({ kind: z.literal("keys"), keysPerTask: z.int() }),
]);
export type Question = z.infer<typeof questionSchema>;

/** For each step that was asked about, the functions that its export holds, and the fields that were perhaps meant as such. It is null if a Python module has no such class. */
export const exportsAnswerSchema = z.array(z.array(z.string()).nullable());
export type ExportsAnswer = z.infer<typeof exportsAnswerSchema>;

/** What the module's `inputFormat.splits` gave. */
export const splitsAnswerSchema = z.array(z.unknown());

/** For each file, where its runs of `linesPerSplit` lines start, as `packCuts` gives them. */
export const linesAnswerSchema = z.array(z.string());

/** For each piece of CSV: whether it ends inside quotes if it starts outside them, and if it starts inside. */
export const quotesAnswerSchema = z.array(z.tuple([z.boolean(), z.boolean()]));
export type QuotesAnswer = z.infer<typeof quotesAnswerSchema>;

/** The columns that an entry's `parquet.columns` lists, with their types, in words that only workers read. */
export const columnsAnswerSchema = z.string();

/** How many keys were emitted, and an even sample of the bytes by which they sort, in base64. */
export const keysAnswerSchema = z.object({ seen: z.number(), keys: z.array(z.string()) });
export type KeysAnswer = z.infer<typeof keysAnswerSchema>;
