/** Reads and writes files of any size, outside a job. */
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { MIB } from "../api/limits.ts";
import { joinPath, type PlannedFile, type Storage } from "./storage.ts";

export type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export async function* readWhole(storage: Storage, file: PlannedFile): AsyncGenerator<Uint8Array> {
  const source = await storage.open(file, 0);
  try {
    for (;;) {
      const block = Buffer.allocUnsafe(Math.min(file.sizeBytes + 1, MIB));
      const count = await source.read(block);
      if (count === 0) return;
      yield block.subarray(0, count);
    }
  } finally {
    await source.close();
  }
}

/** Writes a file as a job writes a part, so that it appears whole or not at all. */
export async function writeWhole(storage: Storage, path: string, content: Content): Promise<void> {
  const folder = posix.dirname(path);
  const staging = joinPath(folder, `._COPYING_${randomUUID()}`);
  await storage.makeFolder(folder);
  try {
    await storage.makeFolder(staging);
    const sink = await storage.stage(folder, joinPath(staging, "draft"), posix.basename(path));
    for await (const bytes of content) sink.write(bytes);
    await storage.publish(folder, [await sink.close()]);
  } finally {
    await storage.remove(staging);
  }
}
