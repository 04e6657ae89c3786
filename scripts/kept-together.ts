/**
 * esbuild makes a file for each set of subcommands that shares some code, so each new subcommand cuts that code finer,
 * and each file costs every process time at its start. These groups stay whole: whoever imports a member gets them all.
 */
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/** Each member comes after those that it imports, and no two of a group export the same name. */
const GROUPS = [
  ["api/limits.ts", "api/names.ts", "api/job-error.ts"],
  [
    "api/quantity.ts",
    "api/spec/fields.ts",
    "api/spec/s3.ts",
    "api/spec/formats.ts",
    "api/spec/input.ts",
    "api/spec/output.ts",
    "api/spec/shuffle.ts",
    "api/spec/sort.ts",
    "api/spec/streaming.ts",
    "platform/protocol/side-file.ts",
    "platform/protocol/survey.ts",
    "platform/protocol/task.ts",
  ],
  [
    "api/validation.ts",
    "api/spec/code.ts",
    "api/spec/roles.ts",
    "api/spec/steps.ts",
    "api/spec/dataflow.ts",
    "api/spec.ts",
  ],
  ["cli/terminal/progress-display.ts", "cli/terminal/job-end.ts", "cli/job/localize.ts"],
  ["api/status.ts", "platform/protocol/control.ts"],
  ["storage/storage.ts", "platform/concurrency.ts", "storage/errors.ts", "storage/volume/volume.ts"],
].map((group) => group.map((path) => resolve(path)));

export const keptTogether: Plugin = {
  name: "kept-together",
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/, namespace: "file" }, ({ path, resolveDir, importer }) => {
      const index = GROUPS.findIndex((group) => group.includes(resolve(resolveDir, path)));
      return index < 0 || GROUPS[index]?.includes(importer)
        ? undefined
        : { path: `${index}`, namespace: "group" };
    });
    build.onLoad({ filter: /^/, namespace: "group" }, ({ path }) => ({
      contents: GROUPS[Number(path)]?.map((member) => `export * from ${JSON.stringify(member)};`).join("\n"),
      resolveDir: ".",
    }));
  },
};
