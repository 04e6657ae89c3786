/** The kinds of field that the parts of a spec are made of. */
import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { parseBytes, SIZE_PATTERN } from "../quantity.ts";

const SIZE_HINT = "expected a size, such as 64Mi or 1000000";

export function size(minBytes: number, maxBytes: number, range: string): z.ZodType<string | number> {
  return z
    .union([z.int().min(1), z.string().max(32).regex(SIZE_PATTERN, SIZE_HINT)], SIZE_HINT)
    .refine((value) => !(parseBytes(value) < minBytes || parseBytes(value) > maxBytes), `must be ${range}`);
}

export const anySize = size(1, Number.MAX_SAFE_INTEGER, "at least one byte");
export const path = z.string().min(1).max(LIMITS.pathChars);
export const objectName = z.string().min(1).max(253);
export const separator = z.string().min(1).max(256);
export const count = (min: number, max: number = 2 ** 31 - 1): z.ZodInt => z.int().min(min).max(max);
export const seconds = count;

/** A Kubernetes object that the API server checks when it reaches a pod. */
export const passedOn = z.looseObject({});

/** An object in which exactly one of these fields is set. The API server checks that too. */
export function withOneOf<Schema extends z.ZodObject>(schema: Schema, ...fields: string[]): Schema {
  const message = `set exactly one of ${fields.slice(0, -1).join(", ")} and ${fields.at(-1)}`;
  const rule = `[${fields.map((field) => `has(self.${field})`).join(", ")}].exists_one(x, x)`;
  return schema
    .refine((value) => fields.filter((field) => value[field] !== undefined).length === 1, message)
    .meta({ "x-kubernetes-validations": [{ rule, message }] });
}
