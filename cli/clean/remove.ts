import { posix } from "node:path";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { OWNER_FILE } from "../../platform/owner.ts";
import { RESULTS_FOLDER } from "../../platform/protocol/result-names.ts";
import { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import type { Storage } from "../../storage/storage.ts";
import { latestCommit } from "./survey.ts";

/**
 * Removes one folder of an output's staging or history, or a checkpoint's results. On S3, that aborts the uploads which it records.
 * Returns false, and removes nothing, if its job has decided a commit since the survey, and not finished it.
 */
export async function removeLeftover(storage: Storage, path: string): Promise<boolean> {
  const parent = posix.dirname(path);
  if (posix.basename(path) === RESULTS_FOLDER) {
    await new CheckpointFolder(storage, parent).clear();
    return true;
  }
  const output = new Output(storage, posix.dirname(parent));
  const entries = await storage.list(path);
  const isStaging = posix.basename(parent) === OUTPUT_NAMES.staging;
  const latest = isStaging ? await latestCommit(output) : undefined;
  if (latest?.jobUid === posix.basename(path) && latest.state === "unfinished") return false;
  // The owner goes last, so that a removal which is cut short can be repeated.
  const content = entries.filter(({ name }) => name !== OWNER_FILE);
  await mapAtOnce(content, (entry) => storage.remove(entry.path));
  await storage.remove(path);
  await storage.removeIfEmpty(parent);
  return true;
}
