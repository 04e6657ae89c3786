/** Compiles the kernels into a TypeScript module that holds their WebAssembly, so that each bundle carries them. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCES = "worker/kernels/assembly";
const TARGET = "worker/kernels/binary.ts";
const OPTIONS = ["-O3", "--runtime", "stub", "--importMemory", "--enable", "simd", "--use", "abort="];
/** It warns of vectors that JavaScript could not pass, but only other kernels call those functions. */
const VECTOR_WARNING = ["--disableWarning", "112"];
/** Node 20 inlines no call inside WebAssembly, so functions up to this size are inlined here. */
const INLINED_SIZE = 160;

/** The compiler takes seconds to load, so it is left alone while nothing has changed. */
export async function buildKernels(): Promise<void> {
  const inputs = [...readdirSync(SOURCES).map((name) => join(SOURCES, name)), "scripts/kernels.ts"];
  const hash = createHash("sha1");
  for (const path of [...inputs, "node_modules/assemblyscript/package.json"]) hash.update(readFileSync(path));
  const heading = `// Made by scripts/kernels.ts from the sources ${hash.digest("hex")}.\n`;
  if (existsSync(TARGET) && readFileSync(TARGET, "utf8").startsWith(heading)) return;
  const binary = Buffer.from(await inlined(await compile()));
  writeFileSync(TARGET, `${heading}export const BINARY: string = "${binary.toString("base64")}";\n`);
}

async function compile(): Promise<Uint8Array> {
  const { main } = await import("assemblyscript/asc");
  let binary: Uint8Array | string = "";
  const { error } = await main(
    [join(SOURCES, "index.ts"), ...OPTIONS, ...VECTOR_WARNING, "--debug", "--outFile", "kernels"],
    {
      stderr: process.stderr,
      writeFile: (_, contents) => {
        binary = contents;
      },
    },
  );
  if (error) throw error;
  return Buffer.from(binary);
}

async function inlined(binary: Uint8Array): Promise<Uint8Array> {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } =
    binaryen.Features;
  const module = binaryen.readBinary(binary);
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(INLINED_SIZE);
  // The names of the functions show in a profile.
  binaryen.setDebugInfo(true);
  module.optimize();
  return module.emitBinary();
}
