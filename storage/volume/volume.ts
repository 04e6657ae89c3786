import { randomUUID } from "node:crypto";
import { type BigIntStats, closeSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import * as fs from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { codeOf } from "../../api/job-error.ts";
import { MIB } from "../../api/limits.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { inputChanged, stagingGone } from "../errors.ts";
import {
  type Entry,
  type FileVersion,
  foldersOf,
  joinPath,
  type Sink,
  type Source,
  type Storage,
  type WriteOptions,
} from "../storage.ts";
import { linkOrRefuse } from "./hard-links.ts";
import { refuseLinkLoop } from "./link-loops.ts";
import { pastNameCache } from "./name-cache.ts";

const MISSING = ["ENOENT", "ENOTDIR"];
/** A part goes to disk while it is being written, so that closing it has little left to wait for. */
const WRITE_BEHIND_BYTES = 32 * MIB;

/** A mounted file system. It must have atomic renames and hard links, as local disks and NFS do. */
export class VolumeStorage implements Storage {
  async stat(path: string): Promise<Entry | undefined> {
    let stats: BigIntStats | undefined;
    try {
      stats = await unless(
        MISSING,
        pastNameCache(path, () => fs.stat(path, { bigint: true })),
      );
    } catch (error) {
      if (codeOf(error) === "ELOOP") return unreadableAt(path);
      throw error;
    }
    if (!stats) return undefined;
    const other = stats.isDirectory() ? "folder" : "other";
    const kind = stats.isFile() ? "file" : other;
    const sizeBytes = Number(stats.size);
    const modifiedAtMs = Number(stats.mtimeMs);
    const stamp = String(stats.ctimeNs);
    return { path, name: basename(path), kind, sizeBytes, version: versionOf(stats), stamp, modifiedAtMs };
  }

  async list(folder: string): Promise<Entry[]> {
    const names =
      (await unless(
        [...MISSING, "ELOOP"],
        pastNameCache(folder, () => fs.readdir(folder)),
      )) ?? [];
    if (names.length > 0) await refuseLinkLoop(folder);
    // Not all at once, since a call that waits takes some kilobytes.
    return mapAtOnce(names, async (name): Promise<Entry> => {
      const path = joinPath(folder, name);
      return (await this.stat(path)) ?? unreadableAt(path);
    });
  }

  canonical(path: string): Promise<string> {
    return fs.realpath(path);
  }

  // A task has nothing else to do while it reads, and a trip to the thread pool costs more than a small file.
  async open(file: FileVersion, start: number): Promise<Source> {
    const fd = await openPinned(file.path);
    const close = async (): Promise<void> => {
      const version = versionOf(fstatSync(fd, { bigint: true }));
      closeSync(fd);
      if (version !== file.version) throw inputChanged(file.path);
    };
    if (versionOf(fstatSync(fd, { bigint: true })) !== file.version) await close();
    let position = start;
    const read = async (target: Uint8Array): Promise<number> => {
      const count = readSync(fd, target, 0, target.length, position);
      position += count;
      return count;
    };
    return { read, close };
  }

  read(path: string): Promise<Buffer | undefined> {
    return unless(
      MISSING,
      pastNameCache(path, () => fs.readFile(path)),
    );
  }

  async write(path: string, content: string | Uint8Array, options?: WriteOptions): Promise<void> {
    await place(path, content, fs.rename, options);
  }

  async create(path: string, content: string): Promise<boolean> {
    const created = place(path, content, linkOrRefuse).then(() => true);
    return (await unless(["EEXIST"], created)) ?? false;
  }

  async makeFolder(path: string): Promise<void> {
    await fs.mkdir(path, { recursive: true });
  }

  async remove(path: string): Promise<void> {
    // Retries outlast an attempt that is still adding its file to the folder.
    await unless(MISSING, fs.rm(path, { recursive: true, maxRetries: 5 }));
  }

  async removeIfEmpty(folder: string): Promise<void> {
    await unless([...MISSING, "ENOTEMPTY", "EEXIST", "EBUSY"], fs.rmdir(folder));
  }

  async stage(output: string, staging: string, name: string): Promise<Sink> {
    // Not recursive: a late attempt must not bring back staging that was removed.
    await unless(
      ["EEXIST"],
      pastNameCache(staging, () => fs.mkdir(staging)),
    ).catch((error: unknown) => {
      throw codeOf(error) === "ENOENT" ? stagingGone(output) : error;
    });
    const path = join(staging, basename(name));
    const file = await fs.open(path, "w");
    const syncs: Promise<unknown>[] = [];
    let writtenBytes = 0;
    return {
      write: (bytes) => {
        writeFileSync(file.fd, bytes);
        writtenBytes += bytes.length;
        if (writtenBytes < (syncs.length + 1) * WRITE_BEHIND_BYTES) return;
        const sync = file.datasync();
        // Its error is thrown by `close`.
        sync.catch(() => {});
        syncs.push(sync);
      },
      close: async () => {
        await Promise.all([...syncs, file.sync()]).finally(() => file.close());
        await syncFolder(staging);
        const stats = await fs.stat(path, { bigint: true });
        return {
          name,
          sizeBytes: Number(stats.size),
          version: versionOf(stats),
          handle: relative(output, path),
        };
      },
    };
  }

  async canPublish(output: string, part: StagedPart): Promise<boolean> {
    const file = (await this.stat(join(output, part.handle))) ?? (await this.stat(join(output, part.name)));
    return file?.version === part.version;
  }

  async publish(output: string, parts: readonly StagedPart[], onStep?: () => void): Promise<void> {
    for (const part of parts) {
      const staged = join(output, part.handle);
      const path = join(output, part.name);
      // A late caller, whose part is gone, must not leave a folder behind.
      if (part.name.includes("/") && (await this.stat(staged))) await this.makeFolder(dirname(path));
      await fs.rename(staged, path).catch(async (error: unknown) => {
        if (codeOf(error) !== "ENOENT" || (await this.stat(staged))) throw error;
        if (!(await this.canPublish(output, part))) throw stagingGone(output);
      });
      onStep?.();
    }
    for (const folder of new Set(["", ...parts.flatMap(({ name }) => foldersOf(name))])) {
      await syncFolder(join(output, folder));
      onStep?.();
    }
  }

  async withdraw(file: FileVersion, staging: string): Promise<void> {
    if ((await this.stat(file.path))?.version !== file.version) return;
    // A move, since that fails in the same step if the staging is gone, however long ago the check was.
    await unless(MISSING, fs.rename(file.path, join(staging, `withdrawn-${randomUUID()}`)));
  }
}

function unreadableAt(path: string): Entry {
  return { path, name: basename(path), kind: "other", sizeBytes: 0, version: "" };
}

// Without the inode, which some network file systems number differently on each node.
function versionOf(stats: BigIntStats): string {
  return `${stats.size}-${stats.mtimeNs}`;
}

function openPinned(path: string): Promise<number> {
  return pastNameCache(path, async () => openSync(path, "r")).catch((error: unknown) => {
    throw codeOf(error) === "ENOENT" ? inputChanged(path) : error;
  });
}

/** Writes a hidden draft beside the path, and then gives it its name in one step. */
async function place(
  path: string,
  content: string | Uint8Array,
  giveName: (draft: string, path: string) => Promise<void>,
  { isExpendable }: WriteOptions = {},
): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.${randomUUID()}`);
  try {
    await pastNameCache(draft, () => fs.writeFile(draft, content, { flush: !isExpendable }));
    await giveName(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
  if (!isExpendable) await syncFolder(dirname(path));
}

async function syncFolder(path: string): Promise<void> {
  const folder = await fs.open(path);
  // Some network file systems refuse, because their folders are durable already.
  await unless(["EINVAL", "ENOTSUP"], folder.sync()).finally(() => folder.close());
}

/** Resolves to undefined when the work fails with one of these codes. */
function unless<Result>(codes: readonly string[], work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (codes.includes(codeOf(error) ?? "")) return undefined;
    throw error;
  });
}
