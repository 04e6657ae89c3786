import { otherBytes } from "../remote/download.ts";
import type { PlannedFile } from "../storage.ts";

interface RangeReply {
  contentRange?: string | undefined;
  contentLength?: number | undefined;
}

/** Where in the file the body of a reply starts. A server that ignores the range sends the whole file. */
export function startOfRange(
  file: PlannedFile,
  position: number,
  { contentRange, contentLength }: RangeReply,
): number {
  if (contentRange === undefined) {
    if (contentLength === undefined || contentLength === file.sizeBytes) return 0;
    throw otherBytes(file, `${contentLength} bytes as the whole`);
  }
  const [, start, total] = /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(contentRange) ?? [];
  const isOfFile = total === "*" || Number(total) === file.sizeBytes;
  if (isOfFile && Number(start) <= position) return Number(start);
  throw otherBytes(file, `"${contentRange}" when asked for the bytes from ${position} on`);
}
