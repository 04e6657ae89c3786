import type { ZodType } from "zod";
import { JobError } from "../../api/job-error.ts";
import type { Storage } from "../../storage/storage.ts";

/** Reads one of the versioned JSON files that jobs keep in an output. */
export async function readStored<Value>(
  storage: Storage,
  path: string,
  schema: ZodType<Value>,
): Promise<Value | undefined> {
  const bytes = await storage.read(path);
  try {
    return bytes && schema.parse(JSON.parse(bytes.toString()));
  } catch {
    const message = `${path} is damaged, or was written by a newer release. Upgrade, or choose another output.`;
    throw new JobError("InvalidOutput", message);
  }
}
