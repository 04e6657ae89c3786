import type { BuildOptions } from "esbuild";

export const ENTRY_POINTS = {
  mapreduce: "cli/main.ts",
  child: "worker/child/main.ts",
  watchdog: "worker/child/watchdog.ts",
};

export const BUNDLE_OPTIONS: BuildOptions = {
  bundle: true,
  // It has a native binary, so npm installs it. Only the bundling of a module with imports loads it.
  external: ["esbuild"],
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  outExtension: { ".js": ".mjs" },
  // The CommonJS libraries in the bundle still call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  logLevel: "warning",
};
