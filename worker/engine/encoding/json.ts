import { asData, asPlainObject, checkDepth } from "./data.ts";

/** JSON, in which a bigint keeps all of its digits and bytes become base64. */
export function toJson(given: unknown, depth = 0): string {
  const value = asData(given);
  if (value === null || value === undefined) return "null";
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  if (typeof value === "string" || typeof value === "number") return JSON.stringify(value);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  checkDepth(depth);
  if (Array.isArray(value))
    return `[${Array.from(value, (element) => toJson(element, depth + 1)).join(",")}]`;
  const fields = Object.entries(asPlainObject(value)).filter(([, field]) => field !== undefined);
  return `{${fields.map(([name, field]) => `${JSON.stringify(name)}:${toJson(field, depth + 1)}`).join(",")}}`;
}
