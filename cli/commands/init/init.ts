import { existsSync, realpathSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { JobError, messageOf } from "../../../api/job-error.ts";
import { starterFiles } from "./starter.ts";

const NAME_CHARS = 40;

/** `mapreduce init`. It replaces no file. */
export async function init(folder: string): Promise<void> {
  const words = basename(resolve(folder))
    .toLowerCase()
    .slice(0, NAME_CHARS)
    .match(/[a-z0-9]+/g) ?? ["job"];
  const packageFolder = dirname(dirname(realpathSync(process.argv[1] ?? "")));
  const files = Object.entries(starterFiles(words.join("-"), packageFolder));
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
  npm install && npm test                                           # its types and its test`);
}
