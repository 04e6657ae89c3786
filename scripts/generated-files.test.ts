import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { generatedFiles } from "./generated-files.ts";

it.each(Object.entries(generatedFiles()))("%s is what `npm run generate` writes", (path, content) => {
  expect(readFileSync(path, "utf8")).toBe(content);
});
