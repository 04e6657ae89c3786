import { AttemptError, JobError } from "../api/job-error.ts";
import { requireWhole } from "../appmaster/output/whole.ts";
import { codecOf, requireCodec } from "../platform/compression.ts";
import { findFiles } from "../storage/find-files.ts";
import { type Entry, joinPath, type Storage } from "../storage/storage.ts";
import { readWhole } from "../storage/whole-files.ts";
import { decompress } from "../worker/formats/compression/decompress.ts";

/** The visible files of a folder or a glob that hold anything, in order. */
export async function partsAt(storage: Storage, path: string): Promise<Entry[]> {
  const files = await findFiles(storage, path);
  // A commit that has published no part yet leaves no file to find.
  await requireWhole(storage, [joinPath(path, ""), ...(files ?? []).map((file) => file.path)]);
  if (!files) throw new JobError("InvalidInput", `There is no file or folder ${path}. Check the path.`);
  return files.filter(({ sizeBytes }) => sizeBytes > 0);
}

/** Those files' bytes, unpacked. */
export async function* outputContent(storage: Storage, path: string): AsyncGenerator<Uint8Array> {
  for (const file of await partsAt(storage, path)) {
    const codec = codecOf(file.path);
    requireCodec(codec, file.path);
    try {
      yield* codec ? decompress(codec, readWhole(storage, file)) : readWhole(storage, file);
    } catch (error) {
      throw blaming(file.path, error);
    }
  }
}

/** An error in a file's content gets the file's name. */
export function blaming(path: string, error: unknown): unknown {
  return error instanceof AttemptError ? new JobError("InvalidInput", `${path}: ${error.message}`) : error;
}
