/** Why an output cannot be written, and what to do. */
import { JobError } from "../../api/job-error.ts";
import { type Entry, foldersOf, isHidden } from "../../storage/storage.ts";
import { commitNumbersOf } from "./commit-record.ts";
import { Output } from "./layout.ts";

export function refuse(message: string): JobError {
  return new JobError("InvalidOutput", message);
}

/** `visible` is what the output's folder shows. */
export function alreadyExists({ path }: Output, visible: readonly Entry[]): JobError {
  const folders = visible.flatMap(({ name, kind }) => (kind === "folder" ? [name] : [])).sort();
  const start = `The output ${path} already exists. Choose another path, remove it, or set output.overwrite, which removes every part that jobs have written there`;
  if (folders.length === 0) return refuse(`${start}.`);
  const where =
    folders.length === 1
      ? `its folder ${folders[0]}`
      : `all of its ${folders.length} folders, from ${folders[0]} to ${folders.at(-1)}`;
  return refuse(
    `${start}, in ${where}. To replace only the folders that get rows, set output.overwritePartitions.`,
  );
}

/** `entry` is named by its path below the output, and no commit of that output or of one above it has written it. */
export async function notOfThisOutput(output: Output, entry: Entry): Promise<JobError> {
  const inner = await innerOutputOf(output, entry);
  if (!inner) return notAJobs(entry, "overwrite");
  return refuse(
    `${inner.path} is another job's output, and output.overwrite removes only the parts of ${output.path} itself. To replace only the folders that get rows, set output.overwritePartitions.`,
  );
}

export function notAJobs({ path }: Entry, field: "overwrite" | "overwritePartitions"): JobError {
  const rule = `output.${field} replaces only what a job wrote. Move it, or choose another output.`;
  return refuse(`No job wrote ${path} as it is now, and ${rule}`);
}

export function fileAndFolder(path: string): JobError {
  const advice = "Write into a folder of another name, or choose another output.";
  return refuse(`${path} would have to be both a file and a folder. ${advice}`);
}

/** Of a folder, only the way to its first file is looked at. */
async function innerOutputOf(output: Output, entry: Entry): Promise<Output | undefined> {
  const { storage } = output;
  const folders = foldersOf(entry.name).map((name) => output.file(name));
  for (let next: Entry | undefined = entry; next?.kind === "folder"; ) {
    folders.push(next.path);
    next = (await storage.list(next.path)).find(({ name }) => !isHidden(name));
  }
  for (const folder of folders) {
    const inner = new Output(storage, folder);
    if ((await commitNumbersOf(inner)).length > 0) return inner;
  }
  return undefined;
}
