import type { InputSpec } from "../api/spec/input.ts";

/** In these, a byte that looks like a line end may be something else. */
const OPAQUE = ["utf-16le", "utf-16be", "iso-2022-jp"];

/** The encoding's own name, whichever of its labels the input gives. */
export function encodingOf({ encoding }: InputSpec): string {
  return new TextDecoder(encoding).encoding;
}

/** Whether a file must be turned into UTF-8 from its first byte on before its records can be found. */
export function needsTranscoding(input: InputSpec): boolean {
  const encoding = encodingOf(input);
  const hasLines = input.recordDelimiter === undefined && input.format !== "json";
  return hasLines ? OPAQUE.includes(encoding) : encoding !== "utf-8";
}
