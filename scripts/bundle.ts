import { build, type Metafile, type Plugin } from "esbuild";
import { lazyBuiltins } from "./lazy-builtins.ts";
import { leanTables } from "./lean-tables.ts";

/**
 * Bundles one entry into `folder/NAME.mjs`. What it loads only on demand goes into files beside that, whose names
 * start with its own. Returns the files that went into it.
 */
export async function bundle(
  name: string,
  entry: string,
  folder: string,
  plugins: Plugin[] = [],
): Promise<string[]> {
  const { metafile } = await build({
    metafile: true,
    entryPoints: { [name]: entry },
    outdir: folder,
    chunkNames: `${name}-[name]-[hash]`,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    // It has a native binary, so npm installs it. Only the bundling of a module with imports loads it.
    external: ["esbuild"],
    platform: "node",
    format: "esm",
    target: "node20.19",
    // The CommonJS libraries in the bundle still call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    plugins: [...plugins, lazyBuiltins, leanTables],
    logLevel: "warning",
  });
  return sourcesIn(metafile);
}

/** Without those that the bundler read and then dropped. */
export function sourcesIn({ outputs }: Metafile): string[] {
  const inputs = Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs));
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
}
