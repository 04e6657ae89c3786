/** A modelled result in a real checkpoint folder. Its one page holds its weight. */
import { present } from "../../../platform/assert.ts";
import { sha256Of } from "../../../platform/digest.ts";
import { resultName } from "../../../platform/protocol/result-names.ts";
import { encodeStoredResult, type StoredResult } from "../../../platform/protocol/stored-result.ts";
import type { Assignment, TaskResult } from "../../../platform/protocol/task.ts";
import type { CheckpointFolder } from "../../../storage/checkpoint-folder.ts";
import type { Made } from "./weights.ts";

export interface Draft {
  record: StoredResult;
  page: string;
}

/** `made` is what the attempt left for later tasks or, if its result has parts, what it wrote to them. */
export function draftOf(
  { key, attempt }: Assignment,
  result: TaskResult,
  made: Made | undefined,
): { result: TaskResult; draft?: Draft } {
  const page = JSON.stringify(made ?? null);
  const blob = { sizeBytes: page.length, sha256: sha256Of(page) };
  const list = result.parts.map(({ name }) => ({ name, sizeBytes: page.length, isKept: true }));
  const output = made && list.length === 0 ? blob : undefined;
  const content = output?.sha256;
  if (key?.inputDigest !== result.inputDigest) return { result: { ...result, content } };
  const name = resultName(key, new Set(["index", "counters"]));
  const { digest, sizeBytes, counters, observations, answer } = result;
  const record: StoredResult = {
    name,
    index: attempt.index,
    result: { digest, sizeBytes, counters, observations, answer },
    output,
    files: list.length > 0 ? { blob, list } : undefined,
  };
  return { result: { ...result, content, storedAs: name }, draft: { record, page } };
}

export async function upload(folder: CheckpointFolder, { record, page }: Draft): Promise<void> {
  const blob = record.output ?? record.files?.blob;
  if (blob) await folder.writePage(record.name, blob, 0, Buffer.from(page));
  await folder.writeRecord(record.name, encodeStoredResult(record));
}

/** Undefined if the result is not whole. */
export async function download(
  folder: CheckpointFolder,
  name: string,
): Promise<{ record: StoredResult; made: Made } | undefined> {
  const record = await folder.readRecord(name);
  if (!record) return undefined;
  const blob = present(record.output ?? record.files?.blob, "the bytes of a result that is restored");
  const page = await folder.readPage(name, blob, 0);
  return page && { record, made: JSON.parse(String(page)) };
}
