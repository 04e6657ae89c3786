import { resolve } from "node:path";
import { mapreduce } from "./command.ts";
import { type Files, Folder } from "./folder.ts";

/** What the real `tsc` says of a user's files, one error on each line. `types` is the package's `index.d.ts`. */
export async function typeErrors(files: Files, types = "dist/index.d.ts") {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    lib: ["es2023"],
    types: ["node"],
    typeRoots: [resolve("node_modules/@types")],
    paths: { "mapreduce-operator": [resolve(types)] },
  };
  const settings = {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  };
  const project = Folder.temporary({ ...files, ...settings });
  const { code, stdout, stderr } = await mapreduce([], {
    cwd: project.path,
    program: [resolve("node_modules/.bin/tsc")],
  });
  const errors = stdout.split("\n").filter((line) => line.includes("error TS"));
  if (code !== 0 && errors.length === 0) throw new Error(`tsc exited with ${code}:\n${stdout}${stderr}`);
  return errors;
}
