import { closeSync, openSync, readSync } from "node:fs";
import { promisify } from "node:util";
import { type Request, type RequestHandler, type Response, Router } from "express";
import * as z from "zod";
import { MIB } from "../../api/limits.ts";
import { shuffleCompressionSchema } from "../../api/spec/shuffle.ts";
import type { Clock } from "../../platform/clock.ts";
import { listOf, nameSchema, naturalSchema } from "../../platform/protocol/fields.ts";
import { authorize, parseBody, readJson } from "../../platform/transport/server.ts";
import type { FileSegment } from "../engine/merge/segment.ts";
import { findSegment } from "../engine/output-index.ts";
import { packing } from "./compression.ts";
import { ReplyBuffers } from "./reply-buffers.ts";
import { SegmentReply } from "./segment-reply.ts";
import { Turns } from "./turns.ts";
import {
  BUSY_AFTER_MS,
  BUSY_STATUS,
  MAX_OUTPUTS_PER_REQUEST,
  PART_PAGE_BYTES,
  PART_PATH,
  type PartRequest,
  SHUFFLE_PATH,
  type ShuffleRequest,
} from "./wire.ts";

export interface ServedOutput {
  path: string;
  /** Unset for a part of a step's result. */
  partitions: number | undefined;
}

/** The buffer is the answer's own until the response is closed. */
type Answer = (request: Request, response: Response, buffer: Buffer) => Promise<void>;

/** On each path. It bounds the buffers, the compressors, the open files and the sockets that hold data. */
export const REPLIES_AT_ONCE = 16;
const BUFFER_BYTES = MIB / 2;
const NOTHING = Buffer.alloc(0);
const STALLED_READER_MS = 60_000;

const readBody = promisify(readJson);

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
export function outputRoutes(
  token: string,
  outputs: ReadonlyMap<string, ServedOutput>,
  clock: Clock,
): Router {
  const turns = new Turns();
  const sendPage: Answer = async (request, response, buffer) => {
    const { attempt, page } = parseBody(partRequestSchema, request);
    await turns.next();
    response.end(readPage(outputs.get(attempt), page, buffer));
  };
  const sendSegments: Answer = async (request, response, buffer) => {
    const { partition, attempts, compression = "none" } = parseBody(requestSchema, request);
    await turns.next();
    const reply = new SegmentReply(packing(compression, response), buffer, turns);
    for (const attempt of attempts) {
      const segment = openSegment(outputs.get(attempt), partition);
      try {
        await reply.add(segment);
      } finally {
        if (segment) closeSync(segment.fd);
      }
    }
    await reply.end();
  };
  const checkToken = authorize(() => token);
  // Each path has its own buffers, so that a page does not wait behind long replies to reducers.
  const buffersOf = (sizeBytes: number): ReplyBuffers =>
    new ReplyBuffers(clock, { count: REPLIES_AT_ONCE, sizeBytes, waitMs: BUSY_AFTER_MS });
  return Router()
    .post(PART_PATH, checkToken, whenFree(buffersOf(PART_PAGE_BYTES), turns, sendPage))
    .post(SHUFFLE_PATH, checkToken, whenFree(buffersOf(BUFFER_BYTES), turns, sendSegments));
}

/** Even the request's body is read only once it has a buffer, since that may name thousands of outputs. */
function whenFree(buffers: ReplyBuffers, turns: Turns, answer: Answer): RequestHandler {
  return async (request, response) => {
    turns.noteArrival();
    const closed = new Promise((resolve) => response.once("close", resolve));
    const wasAnswered = await buffers.lend(async (buffer) => {
      response.setTimeout(STALLED_READER_MS);
      await readBody(request, response);
      await answer(request, response.type("application/octet-stream"), buffer);
      await closed;
    });
    if (!wasAnswered) response.status(BUSY_STATUS).json({ error: "this worker is busy with other readers" });
  };
}

/** A part that cannot be read is reported as missing, which makes its task run again. */
function readPage(output: ServedOutput | undefined, page: number, buffer: Buffer): Buffer {
  let fd: number | undefined;
  try {
    if (!output || output.partitions !== undefined) return NOTHING;
    fd = openSync(output.path, "r");
    return buffer.subarray(0, readSync(fd, buffer, 0, PART_PAGE_BYTES, page * PART_PAGE_BYTES));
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
