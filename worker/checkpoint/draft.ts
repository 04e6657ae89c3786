/** A result that waits on the worker's disk until it is in the checkpoint. The child makes it, and the supervisor sends it. */
import { join } from "node:path";

export interface Draft {
  folder: string;
  record: string;
  /** A link to what the attempt left for later tasks, so that the worker may drop that at any time. */
  output: string;
  files: string;
}

export function draftOf(outputsFolder: string, attempt: string): Draft {
  const folder = join(outputsFolder, "..", "drafts", attempt);
  return {
    folder,
    record: join(folder, "record"),
    output: join(folder, "output"),
    files: join(folder, "files"),
  };
}
