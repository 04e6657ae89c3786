import { AttemptError, JobError } from "../api/job-error.ts";
import { codecOf, requireCodec } from "../platform/compression.ts";
import { findFiles } from "../storage/find-files.ts";
import type { Storage } from "../storage/storage.ts";
import { readWhole } from "../storage/whole-files.ts";
import { decompress } from "../worker/formats/compression/decompress.ts";

/** The visible files of a folder or a glob, in order and unpacked. */
export async function* outputContent(storage: Storage, path: string): AsyncGenerator<Uint8Array> {
  const files = await findFiles(storage, path);
  if (!files) throw new JobError("InvalidInput", `There is no file or folder ${path}. Check the path.`);
  for (const file of files.filter(({ sizeBytes }) => sizeBytes > 0)) {
    const codec = codecOf(file.path);
    requireCodec(codec, file.path);
    try {
      yield* codec ? decompress(codec, readWhole(storage, file)) : readWhole(storage, file);
    } catch (error) {
      throw error instanceof AttemptError
        ? new JobError("InvalidInput", `${file.path}: ${error.message}`)
        : error;
    }
  }
}
