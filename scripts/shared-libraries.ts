/** Large libraries that several programs use. Each is bundled once, and the programs import that bundle. */
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/** Each of these files only passes on a library's exports. Code of ours in it would exist twice in one process. */
export const SHARED_LIBRARIES = {
  "aws-sdk": "storage/s3/sdk.ts",
  azure: "storage/azure/sdk.ts",
  "google-auth": "storage/gcs/sdk.ts",
  kubernetes: "platform/kube/library.ts",
};

const NAMES = new Map(Object.entries(SHARED_LIBRARIES).map(([name, path]) => [resolve(path), name]));

export const sharedLibraries: Plugin = {
  name: "shared-libraries",
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => {
      const name = NAMES.get(resolve(resolveDir, path));
      return name === undefined ? undefined : { path: `./${name}.mjs`, external: true };
    });
  },
};
