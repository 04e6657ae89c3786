/**
 * A reducer asks a worker for its partition of several map outputs at once. The reply has, for each in turn, a
 * header and the segment's bytes.
 */
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";

export const SHUFFLE_PATH = "/v1/shuffle";
export const MAX_OUTPUTS_PER_REQUEST = 5000;

export interface ShuffleRequest {
  partition: number;
  attempts: string[];
  compression?: ShuffleCompression;
}

export interface SegmentHeader {
  sizeBytes: number;
  crc: number;
}

export const HEADER_BYTES = 12;
const MISSING = -1;

/** No header says that the worker does not have this output. */
export function writeHeader(bytes: Buffer, at: number, header: SegmentHeader | undefined): void {
  bytes.writeDoubleBE(header?.sizeBytes ?? MISSING, at);
  bytes.writeUInt32BE(header?.crc ?? 0, at + 8);
}

export function readHeader(bytes: Buffer): SegmentHeader | undefined {
  const sizeBytes = bytes.readDoubleBE(0);
  return Number.isSafeInteger(sizeBytes) && sizeBytes >= 0
    ? { sizeBytes, crc: bytes.readUInt32BE(8) }
    : undefined;
}
