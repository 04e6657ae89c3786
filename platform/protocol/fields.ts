/** The kinds of field that messages are made of. */
import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import { ROLES } from "../../api/names.ts";

export const roleSchema = z.enum(ROLES);
export const naturalSchema = z.int().min(0);
export const nameSchema = z.string().max(253);
export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);
export const messageSchema = z.string().max(LIMITS.messageChars);

/** Checks the length first. Zod would describe every bad item, and a million of those fill the heap. */
export function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodType<z.output<Item>[]> {
  return z
    .array(z.unknown())
    .max(max, { abort: true })
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>);
}

const counterName = z.string().max(LIMITS.counterNameChars);
export const countersSchema = listOf(
  z.tuple([counterName, counterName, z.number()]),
  2 * LIMITS.userCounters,
);

/** A path that stays below the folder that it is joined to. */
export const relativePathSchema = z
  .string()
  .max(LIMITS.pathChars)
  .refine((path) => path.split("/").every((name) => name !== "" && name !== "." && name !== ".."));

export const storageWaitSchema = z.object({ cause: messageSchema, waitedMs: naturalSchema });
