/** Makes one file of a module, its imports and its npm packages. */
import { basename, dirname, resolve } from "node:path";
import type { BuildFailure, Message, Plugin } from "esbuild";
import { JobError, messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";

const MAX_ERRORS = 5;
/** A longer source is data or generated, and its text would only make the module larger. */
const MAX_SOURCE_CHARS = 500_000;
/** CommonJS packages call `require` for Node's own modules. */
const BANNER =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** A module takes only types from this package, and needs no copy of it for those. */
const ownPackage: Plugin = {
  name: "own-package",
  setup(build) {
    build.onResolve({ filter: /^mapreduce-operator$/ }, ({ path }) => ({ path, namespace: "types" }));
    build.onLoad({ filter: /^/, namespace: "types" }, () => ({ contents: "export {};" }));
  },
};

export async function bundle(path: string): Promise<string> {
  const { build } = await import("esbuild").catch((error: unknown) => {
    const advice = "Install the command with npm, which brings esbuild along.";
    throw invalid(
      `${path} has imports, and esbuild is not there to bundle them: ${messageOf(error)}. ${advice}`,
    );
  });
  const folder = dirname(resolve(path));
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: [`./${basename(path)}`],
    outfile: "bundle.mjs",
    write: false,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20.19",
    sourcemap: "external",
    banner: { js: BANNER },
    plugins: [ownPackage],
    logLevel: "silent",
  }).catch(({ errors, message }: Partial<BuildFailure>) => {
    const problems = errors?.slice(0, MAX_ERRORS).map(describe).join("\n");
    throw invalid(`The module does not compile: ${problems ?? message}`);
  });
  const textOf = (suffix: string): string =>
    outputFiles.find((file) => file.path.endsWith(suffix))?.text ?? "";
  return withSourceMap(textOf(".mjs"), JSON.parse(textOf(".map")));
}

/** Through it, errors name the user's own file and line. It has the text of those files alone. */
function withSourceMap(code: string, map: { sources: string[]; sourcesContent: (string | null)[] }): string {
  const sourcesContent = map.sourcesContent.map((text, index) =>
    map.sources[index]?.includes("node_modules/") || (text?.length ?? 0) > MAX_SOURCE_CHARS ? null : text,
  );
  const encoded = Buffer.from(JSON.stringify({ ...map, sourcesContent })).toString("base64");
  return `${code}//# sourceMappingURL=data:application/json;base64,${encoded}\n`;
}

function describe({ text, location }: Message): string {
  const place = location
    ? `\n  at ${location.file}:${location.line}: ${clip(location.lineText.trim(), 160)}`
    : "";
  if (/^Could not resolve "[^./]/.test(text))
    return `${text}${place}\nInstall that package with npm install.`;
  if (text.includes('".node" files'))
    return `${text}${place}\nNative code cannot be bundled. Put it in the job's image, and load it with createRequire.`;
  return `${text}${place}`;
}

function invalid(message: string): JobError {
  return new JobError("InvalidModule", message);
}
