import { transform } from "sucrase";

/** Every line stays where it was, so a stack trace needs no source map. */
export function stripTypes(text: string): string {
  return transform(text, { transforms: ["typescript"], disableESTransforms: true }).code;
}
