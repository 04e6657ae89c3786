/** A worker fetches and unpacks each side file once, and every attempt gets links to them. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pagePath } from "../../platform/pages.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import type { SideFile } from "../../platform/protocol/side-file.ts";
import { stagingGone } from "../../storage/errors.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import type { ProgressMeter } from "../engine/progress.ts";

/** As in Hadoop. Nobody may write, since attempts share one copy. */
const FILE_MODE = 0o555;

interface Fetcher {
  config: JobConfig;
  storageFor: StorageResolver;
  progress: ProgressMeter;
}

/** Gives the working folder its side files. `scratch` outlives the attempt, and `drafts` goes with it. */
export async function placeSideFiles(
  fetcher: Fetcher,
  { scratch, drafts }: { scratch: string; drafts: string },
): Promise<void> {
  for (const file of fetcher.config.files ?? []) {
    // Side by side under their names, because Python and Node look for imports beside a script's real path.
    const shelf = join(scratch, basename(dirname(file.stem)));
    const path = join(shelf, file.name);
    if (!existsSync(path)) {
      mkdirSync(shelf, { recursive: true });
      const draft = mkdtempSync(join(drafts, "side-file-"));
      shelve(await fetchInto(draft, file, fetcher), path);
      rmSync(draft, { recursive: true });
    }
    symlinkSync(path, file.name);
  }
}

/** In one step, so that an attempt which is killed leaves nothing that looks whole. Another slot may have been first. */
function shelve(draft: string, path: string): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}

async function fetchInto(draft: string, file: SideFile, fetcher: Fetcher): Promise<string> {
  const copy = join(draft, "copy");
  const unpacked = join(draft, "unpacked");
  await writeFile(copy, pagesOf(file, fetcher), { mode: FILE_MODE });
  if (file.kind === "file") return copy;
  const { unpack } = await import("./unpack.ts");
  await unpack({ path: copy, origin: file.origin }, unpacked, () => fetcher.progress.beat());
  return unpacked;
}

async function* pagesOf(file: SideFile, { config, storageFor, progress }: Fetcher): AsyncGenerator<Buffer> {
  const output = config.output.path;
  const storage = storageFor(output);
  for (let number = 0; number < file.pages; number++) {
    const page = await storage.read(pagePath(file.stem, number));
    if (!page) throw stagingGone(output);
    progress.beat();
    yield page;
  }
}
