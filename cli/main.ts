#!/usr/bin/env node
/** The command, and the image's entry point. It loads next to nothing, so that pods start fast. */
import module from "node:module";
import { JobError } from "../api/job-error.ts";
import { requireNodeForKubernetes } from "../platform/kube/node-version.ts";
import { subcommandFirst } from "./leading-options.ts";

/** What pods run. One may return an exit code. */
const PROGRAMS = new Map<string, (argument: string) => Promise<unknown>>(
  Object.entries({
    operator: async () => {
      requireNodeForKubernetes("The operator");
      return (await import("../operator/main.ts")).runOperator();
    },
    appmaster: async () => {
      const [{ runAppMaster }, { storageResolver }] = await Promise.all([
        import("../appmaster/main.ts"),
        import("../storage/resolve.ts"),
      ]);
      return runAppMaster(storageResolver);
    },
    worker: async () => (await import("../worker/supervisor/main.ts")).runWorker(),
    "install-runtime": async (folder: string) =>
      (await import("../worker/portable-node/install.ts")).installRuntime(folder),
    transfer: async (part: string) => {
      const { serve, waitWhileUsed } = await import("./transfer/serve.ts");
      return part === "serve" ? serve() : waitWhileUsed();
    },
  }),
);

// From Node 22.8 on. Where the folder cannot be written, as in a pod, it does nothing.
module.enableCompileCache?.(`${import.meta.dirname}/compile-cache`);

try {
  const words = process.argv.slice(2);
  const [name = "", argument = ""] = words;
  const podProgram = PROGRAMS.get(name);
  if (podProgram) process.exit(Number((await podProgram(argument)) ?? 0));
  await (await import("./program.ts")).program.parseAsync(subcommandFirst(words), { from: "user" });
} catch (error) {
  if (!(error instanceof JobError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
