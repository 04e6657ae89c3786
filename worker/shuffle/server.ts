import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Writable } from "node:stream";
import { Router } from "express";
import * as z from "zod";
import { MIB } from "../../api/limits.ts";
import { shuffleCompressionSchema } from "../../api/spec/shuffle.ts";
import { listOf, nameSchema, naturalSchema } from "../../platform/protocol/fields.ts";
import { authorize, parseBody, readJson } from "../../platform/transport/server.ts";
import { findSegment } from "../engine/map-output.ts";
import type { FileSegment } from "../engine/merge/segment.ts";
import { packing } from "./compression.ts";
import {
  HEADER_BYTES,
  MAX_OUTPUTS_PER_REQUEST,
  PART_PAGE_BYTES,
  PART_PATH,
  type PartRequest,
  SHUFFLE_PATH,
  type ShuffleRequest,
  writeHeader,
} from "./wire.ts";

export interface ServedOutput {
  path: string;
  /** Unset for a part of a step's result. */
  partitions: number | undefined;
}

const BUFFER_BYTES = MIB / 2;
const NOTHING = Buffer.alloc(0);
const STALLED_READER_MS = 60_000;

const requestSchema: z.ZodType<ShuffleRequest> = z.object({
  partition: naturalSchema,
  attempts: listOf(nameSchema, MAX_OUTPUTS_PER_REQUEST),
  compression: shuffleCompressionSchema.optional(),
});

const partRequestSchema: z.ZodType<PartRequest> = z.object({
  attempt: nameSchema,
  page: naturalSchema.max(2 ** 31),
});

/** A request names attempts, which are looked up in `outputs`. No part of it ever becomes a path. */
export function outputRoutes(token: string, outputs: ReadonlyMap<string, ServedOutput>): Router {
  const checkToken = authorize(() => token);
  const routes = Router();
  routes.post(PART_PATH, checkToken, readJson, (request, response) => {
    const { attempt, page } = parseBody(partRequestSchema, request);
    response.setTimeout(STALLED_READER_MS).type("application/octet-stream");
    response.end(readPage(outputs.get(attempt), page));
  });
  return routes.post(SHUFFLE_PATH, checkToken, readJson, async (request, response) => {
    const { partition, attempts, compression = "none" } = parseBody(requestSchema, request);
    response.setTimeout(STALLED_READER_MS).type("application/octet-stream");
    const body = packing(compression, response);
    const reply = new SegmentReply(body);
    for (const attempt of attempts) {
      const segment = openSegment(outputs.get(attempt), partition);
      try {
        await reply.add(segment);
      } finally {
        if (segment) closeSync(segment.fd);
      }
    }
    await reply.flush();
    body.end();
  });
}

/** A part that cannot be read is reported as missing, which makes its task run again. */
function readPage(output: ServedOutput | undefined, page: number): Buffer {
  let fd: number | undefined;
  try {
    if (!output || output.partitions !== undefined) return NOTHING;
    fd = openSync(output.path, "r");
    const bytes = Buffer.allocUnsafe(Math.min(PART_PAGE_BYTES, fstatSync(fd).size));
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, page * PART_PAGE_BYTES));
  } catch {
    return NOTHING;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** An output that cannot be opened is reported as missing, which makes its map run again. */
function openSegment(output: ServedOutput | undefined, partition: number): FileSegment | undefined {
  if (output?.partitions === undefined) return undefined;
  let fd: number | undefined;
  let segment: FileSegment | undefined;
  try {
    fd = openSync(output.path, "r");
    segment = findSegment(fd, output.partitions, partition);
  } catch {
    segment = undefined;
  }
  if (fd !== undefined && !segment) closeSync(fd);
  return segment;
}

/** Packs segments into one buffer that is used again and again, which is twice as fast as a file stream. */
class SegmentReply {
  readonly #response: Writable;
  readonly #buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  #length = 0;

  constructor(response: Writable) {
    this.#response = response;
  }

  async add(segment: FileSegment | undefined): Promise<void> {
    if (this.#length + HEADER_BYTES > BUFFER_BYTES) await this.flush();
    writeHeader(this.#buffer, this.#length, segment);
    this.#length += HEADER_BYTES;
    for (let sent = 0; segment && sent < segment.sizeBytes; ) {
      if (this.#length === BUFFER_BYTES) await this.flush();
      const wanted = Math.min(segment.sizeBytes - sent, BUFFER_BYTES - this.#length);
      const count = readSync(segment.fd, this.#buffer, this.#length, wanted, segment.offset + sent);
      if (count === 0) throw new Error("a map output was cut short");
      this.#length += count;
      sent += count;
    }
  }

  async flush(): Promise<void> {
    const response = this.#response;
    await new Promise<void>((resolve, reject) => {
      const onClose = (): void => reject(new Error("the reducer hung up"));
      response.once("close", onClose).write(this.#buffer.subarray(0, this.#length), (error) => {
        response.off("close", onClose);
        if (error) reject(error);
        else resolve();
      });
    });
    this.#length = 0;
  }
}
