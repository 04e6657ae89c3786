import { transform } from "sucrase";

/** Every line stays where it was, so a stack trace needs no source map. */
export function stripTypes(text: string): string {
  try {
    return transform(text, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    // The stripper reports some bad syntax as a plain Error.
    throw error instanceof Error && error.name === "Error" ? new SyntaxError(error.message) : error;
  }
}
