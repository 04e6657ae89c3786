/** Bundles the product into dist/, which needs nothing but Node. */
import { copyFile, rm } from "node:fs/promises";
import { build } from "esbuild";
import { BUNDLE_OPTIONS, ENTRY_POINTS } from "./bundle-options.ts";
import { keptTogether } from "./kept-together.ts";
import { lazyBuiltins } from "./lazy-builtins.ts";
import { leanTables } from "./lean-tables.ts";

await rm("dist", { recursive: true, force: true });
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  plugins: [keptTogether, lazyBuiltins, leanTables],
});
// Apart, so that it cuts the code that the programs share into no more files.
await build({ ...BUNDLE_OPTIONS, entryPoints: { index: "sdk/javascript/in-memory.ts" }, outdir: "dist" });
await build({
  entryPoints: ["main.ts", "page.css", "page.html", "page.svg"].map((name) => ({
    in: `ui/page/${name}`,
    out: "page",
  })),
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  format: "esm",
  outdir: "dist",
  logLevel: "warning",
});
await copyFile("api/module.ts", "dist/index.d.ts");
