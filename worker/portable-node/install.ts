/** A worker pod's init container: it copies all that a worker needs out of the runtime image. */
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import { nodeCommand, RUNTIME_FILES } from "../../platform/portable-node.ts";

const LOADER = /^ld(-linux|-musl|64\.so)/;
const reportSchema = z.object({ sharedObjects: z.array(z.string()) });

export function installRuntime(folder: string): void {
  // What this very process has loaded, so the list fits any build of Node. The kernel's own has no path.
  const loaded = reportSchema.parse(process.report.getReport()).sharedObjects.filter(isAbsolute);
  const loader = loaded.find((path) => LOADER.test(basename(path)));
  if (!loader) {
    const advice = "Build the operator's image from the Dockerfile.";
    throw new JobError("InvalidSpec", `This Node has no dynamic loader to bring along. ${advice}`);
  }
  const copy = (from: string, to: string): void => {
    mkdirSync(dirname(join(folder, to)), { recursive: true });
    copyFileSync(from, join(folder, to));
  };
  for (const path of loaded)
    copy(path, path === loader ? RUNTIME_FILES.loader : join(RUNTIME_FILES.libraries, basename(path)));
  copy(process.execPath, RUNTIME_FILES.node);
  cpSync(fileURLToPath(new URL(".", import.meta.url)), join(folder, RUNTIME_FILES.app), { recursive: true });

  const words = nodeCommand(folder).map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  writeFileSync(join(folder, RUNTIME_FILES.launcher), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, {
    mode: 0o755,
  });
}
