import { closest, distance } from "fastest-levenshtein";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { JobError } from "./job-error.ts";

const MAX_PROBLEMS = 10;

/** Parses what a user wrote, or throws an error that names each wrong field. */
export function validate<Value>(schema: z.ZodType<Value>, value: unknown, root: string[] = []): Value {
  // It runs once, so compiling the schema would cost more than it saves.
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => describe(schema, issue, root));
  throw new JobError("InvalidSpec", problems.slice(0, MAX_PROBLEMS).join("\n"));
}

function describe(schema: z.ZodType, issue: z.core.$ZodIssue, root: string[]): string[] {
  const place = (...rest: string[]): string => toDotPath([...root, ...issue.path, ...rest]);
  if (issue.code === "unrecognized_keys") {
    const known = fieldsAt(schema, issue.path);
    return issue.keys.map((key) => `${place(key)}: unknown field. ${suggest(key, known)}`);
  }
  if (issue.code === "invalid_type" && issue.input === undefined) return [`${place()}: is required`];
  return [`${place()}: ${issue.message}`];
}

function suggest(key: string, known: string[]): string {
  const nearest = closest(key, known);
  const isTypo = distance(key.toLowerCase(), nearest.toLowerCase()) <= 2;
  return isTypo ? `Did you mean "${nearest}"?` : `The fields here are ${known.join(", ")}.`;
}

function fieldsAt(schema: unknown, path: readonly PropertyKey[]): string[] {
  if (schema instanceof z.ZodOptional) return fieldsAt(schema.unwrap(), path);
  if (schema instanceof z.ZodArray) return fieldsAt(schema.element, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  const [field, ...rest] = path;
  return field === undefined ? Object.keys(schema.shape) : fieldsAt(schema.shape[String(field)], rest);
}
