import { expect, it } from "vitest";
import { compileModule } from "./compile-module.ts";

it.each([
  ["job.js", "export const map = (;"],
  ["job.ts", "let a; let a;"],
  ["job.ts", "class A { constructor(private { a }) {} }"],
])("bad syntax in %s does not compile: %s", async (name, text) => {
  await expect(compileModule({ name, text })).rejects.toThrow("The module does not compile");
});

it("a module that is too deep for the parser is named as that", async () => {
  const text = `export const map = ${"[".repeat(50_000)}${"]".repeat(50_000)}`;
  await expect(compileModule({ name: "job.ts", text })).rejects.toThrow("job.ts is nested too deeply");
});

it("any other error is not blamed on the module", async () => {
  await expect(compileModule({ name: "job.ts", text: undefined })).rejects.toBeInstanceOf(TypeError);
});
