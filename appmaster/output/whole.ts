/** Whether an output may be read. In the middle of a commit it has some new parts and some old ones. */
import { JobError } from "../../api/job-error.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { Outage } from "../../storage/outage/outage.ts";
import { foldersOf, isHidden, rootOf, type Storage } from "../../storage/storage.ts";
import { type CommitRecord, commitNumbersOf, readCommit } from "./commit-record.ts";
import { isSettled } from "./finish-commit.ts";
import { Output } from "./layout.ts";

/** Refuses these files and folders if one of them is, or lies in, an output whose last commit is unfinished. */
export async function requireWhole(storage: Storage, paths: readonly string[]): Promise<void> {
  const folders = new Set(paths.flatMap(possibleOutputsOf));
  await mapAtOnce([...folders], (folder) => requireSettled(new Output(storage, folder)));
}

/** The folders above a path, for as far as it could be one of their parts. Parts have no hidden name on their way. */
export function possibleOutputsOf(path: string): string[] {
  const root = rootOf(path);
  const inside = path.slice(root.length);
  const hiddenAt = inside.split("/").findLastIndex(isHidden);
  return foldersOf(inside)
    .slice(Math.max(hiddenAt, 0))
    .map((folder) => `${root}${folder || "/"}`);
}

/** Refuses an output whose last commit is unfinished. Returns whether the folder has a commit at all. */
export async function requireSettled(output: Output): Promise<boolean> {
  const { storage, path } = output;
  // A reader often has no right to list the folders above its own, and those are then no concern of its.
  const [number] = await commitNumbersOf(output).catch((error: unknown) =>
    error instanceof Outage ? Promise.reject(error) : [],
  );
  if (number === undefined) return false;
  if (await isSettled(output, { number })) return true;
  const record = await readCommit(output, number);
  if (!record) return false;
  if (await storage.stat(output.staging(record.jobUid))) {
    throw new JobError(
      "InvalidInput",
      `The commit to ${path} is unfinished, so its parts may be a mixture of two results. To finish it, run: mapreduce finish ${path}`,
    );
  }
  // The marker goes before any part changes. Without one, the parts must show that a user removed it.
  if ((await storage.stat(output.marker)) || (await hasAllParts(output, record))) return true;
  throw new JobError(
    "InvalidInput",
    `${path} has no _SUCCESS, and lacks parts of its last commit. Run its job again, or remove ${output.commits} to read it as it is.`,
  );
}

async function hasAllParts(output: Output, { parts }: CommitRecord): Promise<boolean> {
  const found = await mapAtOnce(parts, ({ name }) => output.storage.stat(output.file(name)));
  return parts.every(({ sizeBytes }, index) => found[index]?.sizeBytes === sizeBytes);
}
