/**
 * An import of one of Node's modules runs all of its getters, and those load more: node:http brings in all of `fetch`.
 * Through `require`, a process loads only what it uses.
 */
import { relative } from "node:path";
import type { Plugin } from "esbuild";

export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(build) {
    // One for each importer, since a shared one would become a file of its own.
    build.onResolve({ filter: /^node:/, namespace: "file" }, ({ path, kind, importer }) =>
      kind === "import-statement"
        ? { path: `${path} for ${relative(".", importer)}`, namespace: "builtin", pluginData: path }
        : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "builtin" }, ({ pluginData }) => ({
      contents: standIn(pluginData),
    }));
  },
};

/** Each export is marked pure, so the bundler drops those that are not imported. */
function standIn(id: string): string {
  const names = Object.keys(process.getBuiltinModule(id) ?? {});
  return [
    `const builtin = require("${id}");`,
    "export default builtin;",
    ...names.map((name) => `export const ${name} = /* @__PURE__ */ (() => builtin.${name})();`),
  ].join("\n");
}
