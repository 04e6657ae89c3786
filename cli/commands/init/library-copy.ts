/**
 * No registry has the library that a project's test imports, and a path of this machine cannot be committed. So a
 * new project gets a copy, with which its test runs in any clone.
 */
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import own from "../../../package.json" with { type: "json" };
import { present } from "../../../platform/assert.ts";

export const VENDOR_FOLDER = `vendor/${own.name}`;
const PYTHON_PACKAGE = "mapreduce_operator";

export function javaScriptLibrary(): Record<string, string> {
  const { name, version, license, type } = own;
  const exports = { ".": { types: "./index.d.ts", default: "./index.mjs" } };
  const manifest = { name, version, license, type, private: true, exports };
  return {
    [`${VENDOR_FOLDER}/package.json`]: `${JSON.stringify(manifest, null, 2)}\n`,
    [`${VENDOR_FOLDER}/index.d.ts`]: readFileSync(installed("index.d.ts"), "utf8"),
    [`${VENDOR_FOLDER}/index.mjs`]: readFileSync(installed("index.mjs"), "utf8"),
  };
}

/** It lies beside the module, where Python finds it with nothing installed. */
export function pythonLibrary(): Record<string, string> {
  const folder = installed("python", PYTHON_PACKAGE);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const sources = names.filter((name) => name.endsWith(".py") || name === "py.typed");
  return Object.fromEntries(
    sources.map((name) => [join(PYTHON_PACKAGE, name), readFileSync(join(folder, name), "utf8")]),
  );
}

function installed(...names: string[]): string {
  const command = realpathSync(present(process.argv[1], "the path of the command"));
  return join(dirname(command), ...names);
}
