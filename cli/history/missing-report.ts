/** Says why an output has no report. */
import { JobError } from "../../api/job-error.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { joinPath, type Storage } from "../../storage/storage.ts";

export const INTERRUPTED_RUN =
  "A run that was refused or killed may leave no output and no report. Start it again with mapreduce run.";

/** Undefined if nothing points to a run that did not end. */
export async function unfinishedRunAt(storage: Storage, path: string): Promise<JobError | undefined> {
  const entry = await storage.stat(path);
  if (!entry) return missing(`There is no ${path}, so it has no job's report. ${INTERRUPTED_RUN}`);
  if (entry.kind !== "folder") return undefined;
  const names = (await storage.list(path)).map(({ name }) => name);
  if (names.length === 0) return missing(`${path} is empty, so it has no job's report. ${INTERRUPTED_RUN}`);
  if (!names.includes(OUTPUT_NAMES.staging) || names.includes(OUTPUT_NAMES.marker)) return undefined;
  const commits = await storage.list(joinPath(path, OUTPUT_NAMES.commits));
  const advice =
    commits.length > 0
      ? `Its commit has begun. To end that: mapreduce finish ${path}`
      : `If it was killed, start it again, or remove what it left: mapreduce clean ${path}`;
  return missing(`${path} has no job's report, since its job still runs or was killed. ${advice}`);
}

function missing(message: string): JobError {
  return new JobError("InvalidInput", message);
}
