import { permanent } from "../../../api/job-error.ts";
import { LIMITS } from "../../../api/limits.ts";

/** A key or a value that cannot be stored. Nothing was written, so a module may catch it and go on. */
export class InvalidDataError extends TypeError {}

export function describeType(value: unknown): string {
  if (value === undefined || Number.isNaN(value)) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  const name = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return name === "Object" ? "an object" : `a ${name}`;
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.nestingDepth) {
    throw permanent(
      new InvalidDataError(`the data contains itself, or is nested more than ${LIMITS.nestingDepth} deep`),
    );
  }
}

/** Applies `toJSON`, as JSON does, so that a Date becomes a string. Bytes stay bytes. */
export function asData(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  return "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
}

/** Refuses what JSON would turn into `{}` or drop in silence, such as a Map or a Promise. */
export function asPlainObject(value: unknown): Record<string, unknown> {
  const isPlain =
    typeof value === "object" &&
    (Object.getPrototypeOf(value) === Object.prototype || describeType(value) === "an object");
  if (isPlain) return value as Record<string, unknown>;
  const hint = value instanceof Promise ? "Await it first." : "Use JSON data, bigints or bytes.";
  throw new InvalidDataError(`${describeType(value)} cannot be a value. ${hint}`);
}

/** Any other prototype may bring a `toJSON`, or fields that a loop would visit. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  // Once V8 has read a field, it knows the object's shape, and so its prototype without a call.
  return (
    typeof (value as { toJSON?: unknown }).toJSON !== "function" &&
    Object.getPrototypeOf(value) === Object.prototype
  );
}
