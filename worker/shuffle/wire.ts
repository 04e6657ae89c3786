/**
 * A reducer asks a worker for its partition of several map outputs at once. The reply has, for each in turn, a
 * header and the segment's bytes. A part of a step's result is asked for page by page.
 */
import { MIB } from "../../api/limits.ts";
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";
import type { Backoff } from "../../platform/retry.ts";

export const SHUFFLE_PATH = "/v1/shuffle";
export const MAX_OUTPUTS_PER_REQUEST = 5000;

export const PART_PATH = "/v1/part";
export const PART_PAGE_BYTES = MIB;

export const SILENT_HOST_MS = 10_000;
/** A host that cannot begin a reply within this time answers with `BUSY_STATUS`, well before it would seem silent. */
export const BUSY_AFTER_MS = 3000;
export const BUSY_STATUS = 429;
export const FETCH_BACKOFF: Backoff = { firstMs: 250, longestMs: 4000 };

/** The reply is empty if the worker does not have the part. */
export interface PartRequest {
  attempt: string;
  page: number;
}

export interface ShuffleRequest {
  partition: number;
  attempts: string[];
  compression?: ShuffleCompression;
}

export interface SegmentHeader {
  sizeBytes: number;
  checksum: number;
}

export const HEADER_BYTES = 12;
const MISSING = -1;

/** No header says that the worker does not have this output. */
export function writeHeader(bytes: Buffer, at: number, header: SegmentHeader | undefined): void {
  bytes.writeDoubleBE(header?.sizeBytes ?? MISSING, at);
  bytes.writeUInt32BE(header?.checksum ?? 0, at + 8);
}

export function readHeader(bytes: Buffer): SegmentHeader | undefined {
  const sizeBytes = bytes.readDoubleBE(0);
  return Number.isSafeInteger(sizeBytes) && sizeBytes >= 0
    ? { sizeBytes, checksum: bytes.readUInt32BE(8) }
    : undefined;
}
