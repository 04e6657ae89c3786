import { open } from "node:fs/promises";
import { codeOf } from "../../api/job-error.ts";
import { COPY_PAGE_BYTES } from "../../platform/pages.ts";

/** A new buffer of this size for each file would bring on a full garbage collection each time. */
const spareBuffers: Buffer[] = [];

/** Each page is the same memory. A file that is gone has none, and whoever reads its copy then finds that damaged. */
export async function* pagesOf(path: string): AsyncGenerator<Buffer> {
  const file = await open(path).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  if (!file) return;
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(COPY_PAGE_BYTES);
  try {
    for (let { bytesRead } = await file.read(buffer); bytesRead > 0; { bytesRead } = await file.read(buffer))
      yield buffer.subarray(0, bytesRead);
  } finally {
    spareBuffers.push(buffer);
    await file.close();
  }
}
