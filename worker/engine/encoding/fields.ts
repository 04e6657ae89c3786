import { describeType } from "./data.ts";
import { JsonLiteral } from "./exact.ts";

/** Whether a record is an object, and not an array or a single value. */
export function hasFields(record: unknown): record is Record<string, unknown> {
  if (typeof record !== "object" || record === null) return false;
  if (Object.getPrototypeOf(record) === Object.prototype) return true;
  return describeType(record) === "an object" && !(record instanceof JsonLiteral);
}
