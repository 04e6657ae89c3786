/** Makes a finished attempt's result ready for the checkpoint. */
import { createHash } from "node:crypto";
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { TASK_GROUP } from "../../api/counters.ts";
import { MIB } from "../../api/limits.ts";
import { resultName } from "../../platform/protocol/result-names.ts";
import { encodeStoredResult, type StoredBlob } from "../../platform/protocol/stored-result.ts";
import type { TaskResult } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { draftOf } from "../checkpoint/draft.ts";

/** It serves all of a process's attempts, since new ones bring on full garbage collections. */
let buffer: Buffer | undefined;

/** Returns the result with its content and, if it can be stored, its name. */
export function draftResult(attempt: Attempt, result: TaskResult): TaskResult {
  const { assignment, outputPath, link, counts } = attempt;
  const { key, badRecordsPath } = assignment;
  const draft = draftOf(link.outputsFolder, assignment.attempt.id);
  const output = existsSync(outputPath) ? blobAt(attempt) : undefined;
  const files = attempt.fileCopies?.close();
  if (key?.inputDigest !== result.inputDigest) {
    rmSync(draft.folder, { recursive: true, force: true });
    return { ...result, content: output?.sha256 };
  }
  // Code that threw may do better in another job, as when a service is back.
  if (attempt.badRecords.mayBePassing) attempt.usedFacts.add("job");
  const name = resultName(key, attempt.usedFacts);
  const { digest, sizeBytes, observations, badRecord, answer } = result;
  // Whoever reuses the result spends none of this time.
  const counters = result.counters.filter(([group, id]) => group !== TASK_GROUP || id !== "CPU_MILLISECONDS");
  const record = encodeStoredResult({
    name,
    index: assignment.attempt.index,
    result: { digest, sizeBytes, counters, observations, badRecord, answer },
    badRecordsPath: counts.BAD_RECORDS > 0 && answer === undefined ? badRecordsPath : undefined,
    output,
    files,
  });
  mkdirSync(draft.folder, { recursive: true });
  if (output) linkSync(outputPath, draft.output);
  writeFileSync(draft.record, record);
  return { ...result, content: output?.sha256, storedAs: name };
}

function blobAt({ outputPath, progress }: Attempt): StoredBlob {
  const hash = createHash("sha256");
  buffer ??= Buffer.allocUnsafe(MIB / 4);
  const fd = openSync(outputPath, "r");
  let sizeBytes = 0;
  for (let count = readSync(fd, buffer); count > 0; count = readSync(fd, buffer)) {
    hash.update(buffer.subarray(0, count));
    sizeBytes += count;
    progress.beat();
  }
  closeSync(fd);
  return { sizeBytes, sha256: hash.digest("hex") };
}
