import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { JobSpec } from "../../api/spec.ts";
import { bundled, importRulesOf, type ModuleFile } from "../job/local-module.ts";
import { type ModuleSpec, modulePathsOf, replaceModules } from "../job/modules.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** While `work` runs, each module that has imports lies in a folder as one file. */
export async function withBundledModule<Result>(
  spec: JobSpec,
  work: (spec: JobSpec) => Promise<Result>,
): Promise<Result> {
  const bundles = new Map<string, ModuleFile>();
  for (const path of modulePathsOf(spec)) {
    const bundle = await bundled(path, importRulesOf(spec, path));
    if (bundle) bundles.set(path, bundle);
  }
  if (bundles.size === 0) return work(spec);
  return withTemporaryFolder("module", async (folder) => {
    const replacements = new Map<string, ModuleSpec>();
    for (const [source, { name, text }] of bundles) {
      // Two modules may have one file name, so each gets a folder.
      const path = join(folder, String(replacements.size), name);
      await mkdir(dirname(path));
      await writeFile(path, text);
      replacements.set(source, { path });
    }
    return work(replaceModules(spec, replacements));
  });
}
