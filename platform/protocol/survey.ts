/**
 * A survey is a round of map tasks that finds out what planning needs to know, and cannot itself: it would have to
 * run the user's code, or to read the whole input alone. Each task reports a finding, as JSON.
 */
import * as z from "zod";

export const surveySchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["splits", "quotes"]) }),
  z.object({ kind: z.literal("keys"), keysPerTask: z.int() }),
]);
export type Survey = z.infer<typeof surveySchema>;

/** What the module's `inputFormat.splits` gave. */
export const splitsFindingSchema = z.array(z.unknown());

/** For each piece of CSV: whether it ends inside quotes if it starts outside them, and if it starts inside. */
export const quotesFindingSchema = z.array(z.tuple([z.boolean(), z.boolean()]));
export type QuotesFinding = z.infer<typeof quotesFindingSchema>;

/** How many keys were emitted, and an even sample of the bytes by which they sort, in base64. */
export const keysFindingSchema = z.object({ seen: z.number(), keys: z.array(z.string()) });
export type KeysFinding = z.infer<typeof keysFindingSchema>;
