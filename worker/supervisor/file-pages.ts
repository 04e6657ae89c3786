import { open } from "node:fs/promises";
import { codeOf } from "../../api/job-error.ts";

/** Each page is the same memory. A file that is gone has none, and whoever reads its copy then finds that damaged. */
export async function* pagesOf(path: string, pageBytes: number): AsyncGenerator<Buffer> {
  const file = await open(path).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  if (!file) return;
  try {
    const buffer = Buffer.allocUnsafeSlow(Math.min((await file.stat()).size, pageBytes));
    for (let { bytesRead } = await file.read(buffer); bytesRead > 0; { bytesRead } = await file.read(buffer))
      yield buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
