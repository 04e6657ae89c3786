/** The files of a new project. */
import { API_VERSION, KIND } from "../../../api/names.ts";
import own from "../../../package.json" with { type: "json" };
import { VENDOR_FOLDER } from "./library-copy.ts";

export function starterFiles(name: string): Record<string, string> {
  const manifest = {
    name,
    private: true,
    type: "module",
    scripts: { start: "mapreduce run job.yaml", test: "tsx --test job.test.ts", typecheck: "tsc" },
    devDependencies: {
      "@types/node": own.devDependencies["@types/node"],
      [own.name]: `file:${VENDOR_FOLDER}`,
      tsx: own.devDependencies.tsx,
      typescript: own.devDependencies.typescript,
    },
  };
  const compilerOptions = {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  };
  return {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "tsconfig.json": `${JSON.stringify({ compilerOptions }, null, 2)}\n`,
    ".gitignore": "node_modules/\nout/\n",
    ...commonFiles(name, "job.ts"),
    "job.ts": MODULE,
    "job.test.ts": TEST,
  };
}

/** What a project has in either language. */
export function commonFiles(name: string, module: string): Record<string, string> {
  return {
    "job.yaml": jobManifest(name, module),
    "input/sample.txt": "The map feeds the shuffle,\nand the shuffle feeds the reduce.\n",
  };
}

function jobManifest(name: string, module: string): string {
  return `apiVersion: ${API_VERSION}
kind: ${KIND}
metadata:
  generateName: ${name}-
spec:
  input:
    - path: input
  output:
    path: out
    overwrite: true
  module:
    path: ${module}
`;
}

const MODULE = `import type { Mapper, Reducer } from "mapreduce-operator";

export const map: Mapper<string> = (line, ctx) => {
  for (const word of line.toLowerCase().match(/\\p{L}+/gu) ?? []) ctx.emit(word, 1);
};

export const reduce: Reducer<string, number> = (word, counts, ctx) => {
  let total = 0;
  for (const count of counts) total += count;
  ctx.emit(word, total);
};
`;

const TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { runInMemory } from "mapreduce-operator";
import * as job from "./job.ts";

test("counts words in any letter case", async () => {
  const { output } = await runInMemory(job, ["The map", "the end"]);
  assert.deepEqual(output, [
    ["end", 1],
    ["map", 1],
    ["the", 2],
  ]);
});
`;
