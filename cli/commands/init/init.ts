import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { JobError, messageOf } from "../../../api/job-error.ts";
import { javaScriptLibrary, pythonLibrary } from "./library-copy.ts";
import { pythonStarterFiles } from "./python-starter.ts";
import { starterFiles } from "./starter.ts";

const NAME_CHARS = 40;

const LANGUAGES = {
  typescript: {
    filesOf: (name: string): Record<string, string> => ({ ...starterFiles(name), ...javaScriptLibrary() }),
    test: "npm install && npm test                                           # its types and its test",
  },
  python: {
    filesOf: (name: string): Record<string, string> => ({ ...pythonStarterFiles(name), ...pythonLibrary() }),
    test: "python3 -m unittest                                               # its test",
  },
};

/** `mapreduce init`. It replaces no file. */
export async function init(folder: string, language: keyof typeof LANGUAGES): Promise<void> {
  const words = basename(resolve(folder))
    .toLowerCase()
    .slice(0, NAME_CHARS)
    .match(/[a-z0-9]+/g) ?? ["job"];
  const { filesOf, test } = LANGUAGES[language];
  const files = Object.entries(filesOf(words.join("-")));
  const [taken] = files.map(([name]) => join(folder, name)).filter((path) => existsSync(path));
  if (taken)
    throw new JobError("InvalidSpec", `${taken} already exists. Name a new folder: mapreduce init FOLDER`);
  try {
    for (const [name, content] of files) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content, { flag: "wx" });
    }
  } catch (error) {
    throw new JobError("InvalidSpec", `The project cannot be written: ${messageOf(error)}`);
  }
  console.log(`Wrote a word count to ${folder}. In that folder:

  mapreduce run job.yaml && mapreduce cat out                       # on this machine
  mapreduce submit job.yaml --claim data:/data --output /data/out   # on a cluster
  ${test}`);
}
