import { readFile } from "node:fs/promises";
import { present } from "../../platform/assert.ts";
import { decodeStoredResult, type StoredBlob } from "../../platform/protocol/stored-result.ts";
import type { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import type { Draft } from "../checkpoint/draft.ts";
import { pagesOf } from "./file-pages.ts";

/** Puts a result into the checkpoint, unless `isWanted` turns false on the way. */
export async function uploadDraft(
  draft: Draft,
  name: string,
  folder: CheckpointFolder,
  isWanted: () => boolean,
): Promise<void> {
  const text = await readFile(draft.record, "utf8");
  const { output, files } = present(decodeStoredResult(text, name), "the record of a finished attempt");
  const upload = async (blob: StoredBlob, path: string): Promise<void> => {
    let page = 0;
    for await (const bytes of pagesOf(path)) {
      if (!isWanted()) return;
      await folder.writePage(name, blob, page++, bytes);
    }
  };
  if (output) await upload(output, draft.output);
  if (files) await upload(files.blob, draft.files);
  if (isWanted()) await folder.writeRecord(name, text);
}
