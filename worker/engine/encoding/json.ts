import { noteChange } from "./changes.ts";
import { asData, asPlainObject, checkDepth } from "./data.ts";
import { ExactObject, JsonLiteral } from "./exact.ts";

/** JSON, in which a bigint keeps all of its digits and bytes become base64. */
export function toJson(given: unknown, depth = 0): string {
  const value = asData(given);
  if (value === null || value === undefined) return "null";
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number") return numberToJson(value);
  if (value instanceof JsonLiteral) return value.text;
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  checkDepth(depth);
  if (Array.isArray(value))
    return `[${Array.from(value, (element) => toJson(element, depth + 1)).join(",")}]`;
  if (value instanceof ExactObject) return objectToJson(value.fields, value.names, depth);
  const fields = asPlainObject(value);
  return objectToJson(fields, Object.keys(fields), depth);
}

function numberToJson(value: number): string {
  if (Number.isFinite(value)) return String(value);
  noteChange("NON_FINITE_NUMBERS");
  return "null";
}

function objectToJson(fields: Record<string, unknown>, names: readonly string[], depth: number): string {
  const members: string[] = [];
  for (const name of names) {
    const field = fields[name];
    if (field !== undefined) members.push(`${JSON.stringify(name)}:${toJson(field, depth + 1)}`);
  }
  return `{${members.join(",")}}`;
}
