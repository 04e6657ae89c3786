import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JobSpec } from "../../api/spec.ts";
import { bundled } from "../job/local-module.ts";

/** While `work` runs, a module that has imports lies in a folder as one file. */
export async function withBundledModule<Result>(
  spec: JobSpec,
  work: (spec: JobSpec) => Promise<Result>,
): Promise<Result> {
  const module = spec.module?.path === undefined ? undefined : await bundled(spec.module.path);
  if (!module) return work(spec);
  const folder = await mkdtemp(join(tmpdir(), "mapreduce-module-"));
  try {
    const path = join(folder, module.name);
    await writeFile(path, module.text);
    return await work({ ...spec, module: { path } });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
