import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { inputChanged, stagingGone } from "../errors.ts";
import { bufferingSink, chunksOf } from "../remote/buffered-part.ts";
import { Download, NOTHING_LEFT, otherBytes } from "../remote/download.ts";
import type { Content } from "../remote/http.ts";
import {
  type BlockLocation,
  type Entry,
  type FileVersion,
  joinPath,
  type PlannedFile,
  type Sink,
  type Source,
  type Storage,
} from "../storage.ts";
import { addressOf } from "./address.ts";
import { ask, bodyOf, transfer } from "./client.ts";
import { declined, except, MISSING } from "./failures.ts";
import { moveIfFree, moveOver } from "./rename.ts";
import { blocksOf, blocksReply, doneReply, entryOf, listingReply, statusReply } from "./replies.ts";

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

  /** A read cannot name a version, so the version is checked before it and after it. */
  async open(file: PlannedFile, position: number): Promise<Source> {
    const check = async (): Promise<void> => {
      if ((await this.stat(file.path))?.version !== file.version) throw inputChanged(file.path);
    };
    await check();
    const source = position < file.sizeBytes ? await download(file, position) : NOTHING_LEFT;
    return { read: (target) => source.read(target), close: () => source.close().then(check) };
  }

  async read(path: string): Promise<Buffer | undefined> {
    const call = { method: "GET", op: "OPEN", path } as const;
    const response = await transfer(call).catch(except(...MISSING));
    return response && bodyOf(call, "DataNode", response);
  }

  write(path: string, content: string | Uint8Array): Promise<void> {
    return this.#withDraft(path, content, async (draft) => {
      if (await moveOver(draft, path)) return;
      const isReplaced = await this.#replaceInTwoSteps(draft, path);
      await this.remove(asideOf(draft));
      if (!isReplaced) throw declined({ method: "PUT", op: "RENAME", path });
    });
  }

  create(path: string, content: string): Promise<boolean> {
    return this.#withDraft(path, content, async (draft) => {
      if (await moveIfFree(draft, path)) return true;
      if (!(await this.stat(path))) throw declined({ method: "PUT", op: "RENAME", path });
      await this.remove(draft);
      return false;
    });
  }

  async makeFolder(path: string): Promise<void> {
    const call = { method: "PUT", op: "MKDIRS", path } as const;
    if ((await ask(call, doneReply)).boolean === false) throw declined(call);
  }

  async remove(path: string): Promise<void> {
    const call = { method: "DELETE", op: "DELETE", path, params: { recursive: true } } as const;
    const reply = await ask(call, doneReply).catch(except(...MISSING));
    // False is also the answer for a path that is not there.
    if (reply?.boolean === false && (await this.stat(path))) throw declined(call);
  }

  async removeIfEmpty(folder: string): Promise<void> {
    if ((await this.stat(folder))?.kind !== "folder") return;
    const call = { method: "DELETE", op: "DELETE", path: folder, params: { recursive: false } } as const;
    await ask(call, doneReply).catch(except("PathIsNotEmptyDirectoryException"));
  }

  /** The staged part is the file `staging` itself, since only a file can be made without its parents. */
  async stage(output: string, staging: string, name: string): Promise<Sink> {
    let tries = 0;
    return bufferingSink(async (buffered, onProgress) => {
      // An upload that broke has left its file, cut short.
      if (tries++ > 0) await this.remove(staging);
      if (!(await this.#hasFolderOf(staging))) throw stagingGone(output);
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

  async publish(output: string, parts: readonly StagedPart[], onStep?: () => void): Promise<void> {
    await mapAtOnce(parts, (part) => this.#publishOne(output, part).then(onStep));
  }

  async withdraw({ path, version }: FileVersion, staging: string): Promise<void> {
    if ((await this.stat(path))?.version !== version) return;
    // A move, since that fails in the same step if the staging is gone, however long ago the check was.
    if (await moveIfFree(path, joinPath(staging, `withdrawn-${randomUUID()}`))) return;
    const isStillThere = (await this.stat(path))?.version === version;
    if (isStillThere && (await this.stat(staging))) throw declined({ method: "DELETE", op: "RENAME", path });
  }

  async #publishOne(output: string, part: StagedPart): Promise<void> {
    const staged = joinPath(output, part.handle);
    const path = joinPath(output, part.name);
    // A late caller, whose part is gone, must not leave a folder behind.
    if (part.name.includes("/") && (await this.stat(staged))) await this.makeFolder(posix.dirname(path));
    if ((await moveOver(staged, path)) || (await this.#replaceInTwoSteps(staged, path))) return;
    if (await this.stat(staged)) throw declined({ method: "PUT", op: "RENAME", path });
    if (!(await this.canPublish(output, part))) throw stagingGone(output);
  }

  /** A file is visible while it is being written, so it is written as a hidden draft. */
  async #withDraft<Result>(
    path: string,
    content: string | Uint8Array,
    giveName: (draft: string) => Promise<Result>,
  ): Promise<Result> {
    if (!(await this.#hasFolderOf(path)))
      throw new Error(`Cannot write ${path}: there is no folder ${posix.dirname(path)}.`);
    const draft = joinPath(posix.dirname(path), `.${posix.basename(path)}.${randomUUID()}`);
    try {
      await upload(draft, [Buffer.from(content)]);
      return await giveName(draft);
    } catch (error) {
      await this.remove(draft).catch(() => {});
      throw error;
    }
  }

  /**
   * For HttpFS. The old file moves to a fixed name beside the new one. That fails if the staging is gone, or if
   * another caller has been here first, so a late caller can never move the new file away.
   */
  async #replaceInTwoSteps(from: string, path: string): Promise<boolean> {
    if (!(await this.stat(from)) || (await this.stat(path))?.kind === "folder") return false;
    await moveIfFree(path, asideOf(from));
    return moveIfFree(from, path);
  }

  /** A late writer must not bring back staging that was removed, and HttpFS makes a file's folders whatever it is told. */
  async #hasFolderOf(path: string): Promise<boolean> {
    return (await this.stat(posix.dirname(path)))?.kind === "folder";
  }
}

function asideOf(path: string): string {
  return `${path}.replaced`;
}

async function download(file: PlannedFile, offset: number): Promise<Source> {
  const length = file.sizeBytes - offset;
  const body = await transfer({ method: "GET", op: "OPEN", path: file.path, params: { offset, length } });
  const sent = Number(body.headers["content-length"] ?? length);
  if (sent === length) return new Download(file, offset, { body, start: offset });
  body.destroy();
  throw otherBytes(file, `${sent} bytes when asked for the last ${length}`);
}

async function upload(path: string, content: Content): Promise<void> {
  const params = { overwrite: false, createparent: false };
  (await transfer({ method: "PUT", op: "CREATE", path, params }, content)).resume();
}
