/**
 * What the command and a transfer pod say to each other. A message is a run of frames, each a length and its bytes,
 * and ends with an empty one. So a connection that is cut is never taken for the end of a file.
 */

import * as z from "zod";
import { OUTPUT_FORMAT_NAMES } from "../../api/names.ts";
import { s3Schema } from "../../api/spec/s3.ts";
import type { Content } from "../../storage/whole-files.ts";

const LENGTH_BYTES = 4;

const OTHER_RELEASE = "the operator's image is of another release than this command. Install the same one";

/** The first message. For `write`, one more follows for each path. The pod answers with one. */
export const requestSchema = z.object({
  version: z.literal(1, OTHER_RELEASE),
  output: z.object({
    path: z.string(),
    overwrite: z.boolean().optional(),
    overwritePartitions: z.boolean().optional(),
    s3: s3Schema,
  }),
  action: z.enum(
    ["write", "read", "cat", "rows", "finish", "survey", "surveyWithHistory", "removeLeftover"],
    OTHER_RELEASE,
  ),
  paths: z.array(z.string()),
  /** For `rows`: in place of the format that the parts were written in. */
  format: z.enum(OUTPUT_FORMAT_NAMES).optional(),
});
export type Request = z.infer<typeof requestSchema>;

/**
 * Ends a complaint, on standard error. The command then hangs up, and the pod reads on until it has: a process that
 * exits while its input is still coming leaves the connection stuck.
 */
export const COMPLAINT_END = "\0";

/** In the answer to `rows`, this byte goes before each warning. JSON never holds it, and the warnings come last. */
export const WARNING_START = "\0";

export class CutShort extends Error {}

export async function* framed(content: Content): AsyncGenerator<Buffer> {
  for await (const bytes of content) {
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(bytes.length);
    if (bytes.length > 0) yield Buffer.concat([length, bytes]);
  }
  yield Buffer.alloc(LENGTH_BYTES);
}

export class MessageReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  async *message(): AsyncGenerator<Buffer> {
    for (;;) {
      const length = await whole(this.#take(LENGTH_BYTES));
      if (length.readUInt32BE() === 0) return;
      yield* this.#take(length.readUInt32BE());
    }
  }

  /** Resolves when the other side has hung up. */
  async ended(): Promise<void> {
    while (!(await this.#chunks.next()).done);
  }

  async *#take(sizeBytes: number): AsyncGenerator<Buffer> {
    for (let left = sizeBytes; left > 0; ) {
      if (this.#rest.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) throw new CutShort("the connection ended early");
        this.#rest = next.value;
      }
      const piece = this.#rest.subarray(0, left);
      this.#rest = this.#rest.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }
}

export async function whole(content: Content): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const piece of content) pieces.push(piece);
  return Buffer.concat(pieces);
}
