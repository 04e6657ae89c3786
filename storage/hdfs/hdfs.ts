import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { MIB } from "../../api/limits.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { inputChanged, stagingGone } from "../errors.ts";
import { type BufferedPart, bufferingSink } from "../remote/buffered-part.ts";
import { ResumingSource } from "../remote/resuming-source.ts";
import {
  type BlockLocation,
  type Entry,
  type FileVersion,
  joinPath,
  type Sink,
  type Source,
  type Storage,
} from "../storage.ts";
import { addressOf, ask, type Content, transfer } from "./client.ts";
import { except } from "./failures.ts";
import { anyReply, blocksOf, blocksReply, entryOf, listingReply, statusReply } from "./replies.ts";

const MISSING = ["FileNotFoundException", "ParentNotDirectoryException"];

/** HDFS, through WebHDFS. As on a volume, a file is written under one name and then renamed. */
export class HdfsStorage implements Storage {
  async stat(path: string): Promise<Entry | undefined> {
    const call = { method: "GET", op: "GETFILESTATUS", path } as const;
    const reply = await ask(call, statusReply).catch(except(...MISSING, "InvalidPathException"));
    return reply && entryOf(path, reply.FileStatus);
  }

  async list(folder: string): Promise<Entry[]> {
    const children: Entry[] = [];
    for (let isLast = false; !isLast; ) {
      const params = { startAfter: children.at(-1)?.name ?? "" };
      const call = { method: "GET", op: "LISTSTATUS_BATCH", path: folder, params } as const;
      const page = (await ask(call, listingReply).catch(except(...MISSING)))?.DirectoryListing;
      // A file lists itself, without a name.
      for (const status of page?.partialListing.FileStatuses.FileStatus ?? [])
        if (status.pathSuffix) children.push(entryOf(joinPath(folder, status.pathSuffix), status));
      isLast = !page?.remainingEntries;
    }
    return children;
  }

  async locate(path: string): Promise<BlockLocation[]> {
    const call = { method: "GET", op: "GETFILEBLOCKLOCATIONS", path } as const;
    // An older NameNode, or a gateway, does not know the operation. The job runs all the same.
    const unknown = ["IllegalArgumentException", "UnsupportedOperationException"];
    const reply = await ask(call, blocksReply).catch(except(...MISSING, ...unknown));
    return reply ? blocksOf(reply) : [];
  }

  /** Without the NameNode, which may have several names. */
  async canonical(path: string): Promise<string> {
    return `hdfs://${posix.normalize(addressOf(path).inside)}`;
  }

  /** A read cannot name a version, so the version is checked before each connection and after the last. */
  async open({ path, version }: FileVersion, position: number): Promise<Source> {
    const check = async (): Promise<Entry> => {
      const entry = await this.stat(path);
      if (!entry || entry.version !== version) throw inputChanged(path);
      return entry;
    };
    const source = await ResumingSource.open(path, position, async (offset) => {
      const { sizeBytes } = await check();
      const call = {
        method: "GET",
        op: "OPEN",
        path,
        params: { offset, length: sizeBytes - offset },
      } as const;
      return { body: offset < sizeBytes ? await transfer(call) : undefined, fileBytes: sizeBytes };
    });
    return {
      read: (target) => source.read(target),
      close: async () => void (await source.close().then(check)),
    };
  }

  read(path: string): Promise<Buffer | undefined> {
    return transfer({ method: "GET", op: "OPEN", path }).then(buffer, except(...MISSING));
  }

  async write(path: string, content: string | Uint8Array): Promise<void> {
    await this.#place(path, content, "OVERWRITE");
  }

  async create(path: string, content: string): Promise<boolean> {
    return (await this.#place(path, content, "NONE").catch(except("FileAlreadyExistsException"))) ?? false;
  }

  async makeFolder(path: string): Promise<void> {
    await ask({ method: "PUT", op: "MKDIRS", path }, anyReply);
  }

  async remove(path: string): Promise<void> {
    await ask({ method: "DELETE", op: "DELETE", path, params: { recursive: true } }, anyReply).catch(
      except(...MISSING),
    );
  }

  async removeIfEmpty(folder: string): Promise<void> {
    if ((await this.stat(folder))?.kind !== "folder") return;
    const call = { method: "DELETE", op: "DELETE", path: folder, params: { recursive: false } } as const;
    await ask(call, anyReply).catch(except("PathIsNotEmptyDirectoryException"));
  }

  /** The staged part is the file `staging` itself, since only a file can be made without its parents. */
  async stage(output: string, staging: string, name: string): Promise<Sink> {
    return bufferingSink(async (buffered, onProgress) => {
      await upload(staging, chunksOf(buffered, onProgress)).catch(except(...MISSING));
      const entry = await this.stat(staging);
      if (!entry) throw stagingGone(output);
      const { sizeBytes, version } = entry;
      if (sizeBytes !== buffered.sizeBytes)
        throw new Error(`HDFS kept ${sizeBytes} of the ${buffered.sizeBytes} bytes of ${name}.`);
      return { name, sizeBytes, version, handle: staging.slice(joinPath(output, "").length) };
    });
  }

  async canPublish(output: string, { handle, name, version }: StagedPart): Promise<boolean> {
    const file = (await this.stat(joinPath(output, handle))) ?? (await this.stat(joinPath(output, name)));
    return file?.version === version;
  }

  async publish(output: string, parts: readonly StagedPart[]): Promise<void> {
    await mapAtOnce(parts, async (part) => {
      const staged = joinPath(output, part.handle);
      const path = joinPath(output, part.name);
      // A late caller, whose part is gone, must not leave a folder behind.
      if (part.name.includes("/") && (await this.stat(staged))) await this.makeFolder(posix.dirname(path));
      await rename(staged, path, "OVERWRITE").catch(async (error: unknown) => {
        if (await this.stat(staged)) throw error;
        if (!(await this.canPublish(output, part))) throw stagingGone(output);
      });
    });
  }

  async withdraw({ path, version }: FileVersion, staging: string): Promise<void> {
    if ((await this.stat(path))?.version !== version) return;
    // A move, since that fails in the same step if the staging is gone, however long ago the check was.
    await rename(path, joinPath(staging, `withdrawn-${randomUUID()}`), "NONE").catch(except(...MISSING));
  }

  /** A file is visible while it is being written, so it is written as a hidden draft. */
  async #place(path: string, content: string | Uint8Array, mode: RenameMode): Promise<true> {
    const draft = joinPath(posix.dirname(path), `.${posix.basename(path)}.${randomUUID()}`);
    try {
      await upload(draft, [Buffer.from(content)]);
      await rename(draft, path, mode);
      return true;
    } catch (error) {
      await this.remove(draft).catch(() => {});
      throw error;
    }
  }
}

type RenameMode = "OVERWRITE" | "NONE";

/** Without `renameoptions`, a rename that fails is answered as one that worked. */
async function rename(path: string, to: string, renameoptions: RenameMode): Promise<void> {
  const params = { destination: addressOf(to).inside, renameoptions };
  await ask({ method: "PUT", op: "RENAME", path, params }, anyReply);
}

/** Into a folder that exists: a late writer must not bring back staging that was removed. */
async function upload(path: string, content: Content): Promise<void> {
  const params = { overwrite: false, createparent: false };
  (await transfer({ method: "PUT", op: "CREATE", path, params }, content)).resume();
}

function* chunksOf(buffered: BufferedPart, onProgress: () => void): Generator<Buffer> {
  for (let start = 0; start < buffered.sizeBytes; start += MIB) {
    onProgress();
    yield buffered.read(start, MIB);
  }
}
