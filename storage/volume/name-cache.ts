import { opendir } from "node:fs/promises";
import { codeOf } from "../../api/job-error.ts";
import { foldersOf } from "../storage.ts";

/**
 * An NFS client remembers for up to a minute that a name was missing, though another node has made it since. Opening
 * a folder makes it ask the server whether that has changed. So a path counts as missing only after that.
 */
export async function pastNameCache<Result>(path: string, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  for (const folder of foldersOf(path).filter(Boolean)) {
    // One that cannot be opened is for the second call to report.
    await opendir(folder).then(
      (opened) => opened.close(),
      () => {},
    );
  }
  return call();
}
