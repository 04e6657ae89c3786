/** Copies a job's side files into its staging, page by page, so that later edits do not reach the job. */
import { createHash } from "node:crypto";
import { pipeline } from "node:stream/promises";
import { MIB } from "../../api/limits.ts";
import type { FileSpec } from "../../api/spec/code.ts";
import { sha256Of } from "../../platform/digest.ts";
import { pagePath } from "../../platform/pages.ts";
import type { SideFile } from "../../platform/protocol/side-file.ts";
import { type Entry, joinPath, type Storage, type StorageResolver } from "../../storage/storage.ts";
import type { Output } from "../output/layout.ts";
import type { Plan } from "../planner/plan.ts";
import { type FoundFile, findSideFiles } from "./side-files.ts";

const PAGE_BYTES = 4 * MIB;
const CHUNK_BYTES = MIB / 4;
/** As in Hadoop. Nobody may write, since the attempts of a worker share one copy. */
const FILE_MODE = 0o555;

/** Of each file that has been read. */
type Digests = Map<Entry, string>;

export interface Destination {
  output: Output;
  jobUid: string;
  storageFor: StorageResolver;
}

/** The last step of planning, since it is the first that writes. */
export async function withSideFiles(
  plan: Plan,
  specs: readonly FileSpec[] | undefined,
  { output, jobUid, storageFor }: Destination,
): Promise<Plan> {
  if (!specs?.length) return plan;
  const found = await findSideFiles(specs, { storageFor, staging: output.allStaging });
  const { storage } = output;
  // Two AppMasters may plan at once, and the plan that wins must have its own copies.
  const folder = output.staging(jobUid, `files-${plan.config.planId}`);
  const page = Buffer.allocUnsafe(PAGE_BYTES);
  const files: SideFile[] = [];
  try {
    await storage.makeFolder(folder);
    for (const [index, file] of found.entries()) {
      const stem = joinPath(folder, index);
      const digests: Digests = new Map();
      const bytes =
        file.kind === "folder" ? tarOf(file, digests) : chunksOf(file.storage, file.entry, digests);
      let pages = 0;
      for await (const full of inPages(bytes, page)) await storage.write(pagePath(stem, pages++), full);
      const sha256 = contentOf(file, digests);
      files.push({ name: file.name, origin: file.origin, kind: file.kind, stem, pages, sha256 });
    }
  } catch (error) {
    await storage.remove(folder);
    const made = [output.staging(jobUid), output.allStaging, ...(plan.madeOutput ? [output.path] : [])];
    for (const path of made) await storage.removeIfEmpty(path);
    throw error;
  }
  return { ...plan, config: { ...plan.config, files } };
}

/** Not the digest of a folder's tar, which also has the time, and the order in which the storage listed it. */
function contentOf({ entry, members }: FoundFile, digests: Digests): string {
  const named = members.map((member) => `${digests.get(member) ?? member.kind} ${member.name}`);
  return sha256Of([digests.get(entry), named.sort()]);
}

/** Each page is the same memory, and holds until the next is asked for. */
async function* inPages(chunks: AsyncIterable<Buffer>, page: Buffer): AsyncGenerator<Buffer> {
  let filled = 0;
  for await (const chunk of chunks) {
    for (let taken = 0; taken < chunk.length; ) {
      const count = chunk.copy(page, filled, taken);
      taken += count;
      filled = (filled + count) % page.length;
      if (filled === 0) yield page;
    }
  }
  if (filled > 0) yield page.subarray(0, filled);
}

async function* chunksOf(storage: Storage, file: Entry, digests: Digests): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  const source = await storage.open(file, 0);
  try {
    for (let left = file.sizeBytes; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const count = await source.read(chunk);
      if (count === 0) break;
      left -= count;
      hash.update(chunk.subarray(0, count));
      yield chunk.subarray(0, count);
    }
    digests.set(file, hash.digest("hex"));
  } finally {
    await source.close();
  }
}

async function* tarOf({ storage, members }: FoundFile, digests: Digests): AsyncGenerator<Buffer> {
  const { default: tar } = await import("tar-stream");
  const pack = tar.pack();
  const fill = async (): Promise<void> => {
    for (const member of members) {
      const { name, sizeBytes: size } = member;
      if (member.kind === "folder") pack.entry({ name, type: "directory" });
      else await pipeline(chunksOf(storage, member, digests), pack.entry({ name, size, mode: FILE_MODE }));
    }
    pack.finalize();
  };
  fill().catch((error: Error) => pack.destroy(error));
  yield* pack as AsyncIterable<Buffer>;
}
