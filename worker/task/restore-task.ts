/** An attempt that fetches its task's result from the checkpoint. Then the worker serves or stages it as any other. */
import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { AttemptError } from "../../api/job-error.ts";
import { partName } from "../../api/names.ts";
import { assert, present } from "../../platform/assert.ts";
import type { StoredBlob, StoredResult } from "../../platform/protocol/stored-result.ts";
import type { StagedPart, TaskResult } from "../../platform/protocol/task.ts";
import { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { Stager } from "../output/stager.ts";

type Pages = AsyncGenerator<Uint8Array, void>;

export async function restoreResult(attempt: Attempt): Promise<TaskResult> {
  const { config, assignment, storageFor } = attempt;
  const { path } = present(config.checkpoint, "the checkpoint of a restore");
  const storedAs = present(assignment.storedAs, "the name of the result to restore");
  const folder = new CheckpointFolder(storageFor(path), path);
  const record = await folder.readRecord(storedAs);
  if (!record) throw new AttemptError("its record is missing or damaged");
  const { output, files } = record;
  const pagesOf = (blob: StoredBlob): Pages =>
    checkedPages(attempt, blob, (page) => folder.readPage(storedAs, blob, page));
  if (output) await restoreOutput(attempt, pagesOf(output));
  const parts = files ? await restoreFiles(attempt, record, pagesOf(files.blob)) : [];
  return { ...record.result, inputDigest: assignment.inputDigest, parts, content: output?.sha256, storedAs };
}

/** It throws in place of ending if the bytes are not those that were stored. */
async function* checkedPages(
  { progress }: Attempt,
  { sizeBytes, sha256 }: StoredBlob,
  readPage: (page: number) => Promise<Uint8Array | undefined>,
): Pages {
  const hash = createHash("sha256");
  let readBytes = 0;
  for (let page = 0; readBytes < sizeBytes; page++) {
    const bytes = await readPage(page);
    if (!bytes?.length) throw new AttemptError("some of its bytes are missing");
    hash.update(bytes);
    readBytes += bytes.length;
    progress.reach(readBytes / sizeBytes);
    yield bytes;
  }
  if (hash.digest("hex") !== sha256) throw new AttemptError("its bytes fail their checksum");
}

async function restoreOutput({ outputPath }: Attempt, pages: Pages): Promise<void> {
  const fd = openSync(outputPath, "w");
  for await (const bytes of pages) writeFileSync(fd, bytes);
  closeSync(fd);
}

async function restoreFiles(
  attempt: Attempt,
  { files, index }: StoredResult,
  pages: Pages,
): Promise<StagedPart[]> {
  const stager = new Stager(attempt);
  // The same input may be another task's in this job, and a part is named by its task.
  const oldPart = new RegExp(`(?<=^|/)${partName(index)}(?=[^/]*$)`);
  let rest: Uint8Array = new Uint8Array();
  for (const { name, sizeBytes, isKept, columns, lacksHeader } of present(files, "a result's files").list) {
    const ownName = name.replace(oldPart, partName(attempt.assignment.attempt.index));
    const file = isKept ? await stager.stage(ownName) : undefined;
    for (let leftBytes = sizeBytes; leftBytes > 0; ) {
      if (rest.length === 0)
        rest = present((await pages.next()).value ?? undefined, "the bytes of a stored file");
      const bytes = rest.subarray(0, leftBytes);
      file?.send(bytes);
      rest = rest.subarray(bytes.length);
      leftBytes -= bytes.length;
    }
    await file?.close(true, { chosenColumns: columns, lacksHeader });
  }
  const { done } = await pages.next();
  assert(done === true, "a result's files take up all of its bytes");
  return stager.finish();
}
