import { createCipheriv } from "node:crypto";
import { open } from "node:fs/promises";

const LINE_BYTES = 100;
const LINES_PER_WRITE = 10_000;

/** Lines of 99 printable characters. A cipher with a fixed key is a seeded generator that is fast enough. */
export async function writeRandomLines(path: string, sizeBytes: number): Promise<void> {
  const random = createCipheriv("aes-128-ctr", Buffer.alloc(16, 1), Buffer.alloc(16));
  const file = await open(path, "w");
  for (let lines = Math.floor(sizeBytes / LINE_BYTES); lines > 0; lines -= LINES_PER_WRITE) {
    const bytes = random.update(Buffer.alloc(Math.min(lines, LINES_PER_WRITE) * LINE_BYTES));
    for (let i = 0; i < bytes.length; i++) {
      bytes[i] = i % LINE_BYTES === LINE_BYTES - 1 ? 0x0a : 0x30 + ((bytes[i] ?? 0) & 63);
    }
    await file.writeFile(bytes);
  }
  await file.sync();
  await file.close();
}
