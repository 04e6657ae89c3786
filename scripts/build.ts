/** Bundles the product into dist/, which needs nothing but Node. */

import { copyFile, cp, rm } from "node:fs/promises";
import { build } from "esbuild";
import { bundle, sourcesIn } from "./bundle.ts";
import { buildKernels } from "./kernels.ts";
import { writeNotices } from "./notices.ts";
import { SHARED_LIBRARIES, sharedLibraries } from "./shared-libraries.ts";

/** Each is bundled by itself, so that no program's files are cut up by what another one uses. */
const PROGRAMS = {
  mapreduce: "programs/mapreduce.ts",
  command: "programs/command.ts",
  operator: "programs/operator.ts",
  appmaster: "programs/appmaster.ts",
  worker: "programs/worker.ts",
  "install-runtime": "programs/install-runtime.ts",
  transfer: "programs/transfer.ts",
  child: "worker/child/main.ts",
  watchdog: "worker/child/watchdog.ts",
  index: "sdk/javascript/in-memory.ts",
};

await buildKernels();
await rm("dist", { recursive: true, force: true });
const sources = await Promise.all([
  ...Object.entries(PROGRAMS).map(([name, entry]) => bundle(name, entry, "dist", [sharedLibraries])),
  ...Object.entries(SHARED_LIBRARIES).map(([name, entry]) => bundle(name, entry, "dist")),
]);
const page = await build({
  metafile: true,
  entryPoints: ["main.tsx", "page.css", "page.html", "page.svg"].map((name) => ({
    in: `ui/page/${name}`,
    out: "page",
  })),
  jsx: "automatic",
  jsxImportSource: "preact",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  format: "esm",
  outdir: "dist",
  logLevel: "warning",
});
// The kernels hold parts of their compiler's standard library.
await writeNotices([...sources.flat(), ...sourcesIn(page.metafile), "node_modules/assemblyscript"], "dist");
await copyFile("LICENSE", "dist/LICENSE");
await copyFile("api/module.ts", "dist/index.d.ts");
// A worker runs these with the image's own Python.
for (const name of ["start_worker.py", "mapreduce_operator"])
  await cp(`sdk/python/${name}`, `dist/python/${name}`, {
    recursive: true,
    filter: (path) => !path.endsWith("__pycache__"),
  });
