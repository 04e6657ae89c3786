import { PermanentError } from "../../../api/job-error.ts";
import type { BlockCodec } from "../compression/blocks.ts";
import { HEAD_BYTES, wrongFormat } from "../file-kind.ts";
import type { Window } from "../window.ts";
import { NAME, take, takeSized } from "./data-input.ts";

const VERSION = 6;
const MARKER_BYTES = 16;
/** It stands where a record's length would. */
export const SYNC_ESCAPE = -1;

const CODECS = new Map<string, BlockCodec>([
  ["org.apache.hadoop.io.compress.DefaultCodec", "deflate"],
  ["org.apache.hadoop.io.compress.DeflateCodec", "deflate"],
  ["org.apache.hadoop.io.compress.GzipCodec", "gzip"],
  ["org.apache.hadoop.io.compress.BZip2Codec", "bzip2"],
  ["org.apache.hadoop.io.compress.SnappyCodec", "snappy"],
  ["org.apache.hadoop.io.compress.Lz4Codec", "lz4"],
  ["org.apache.hadoop.io.compress.ZStandardCodec", "zstd"],
]);

export interface Header {
  keyClass: string;
  valueClass: string;
  codec: BlockCodec | undefined;
  /** Otherwise the codec packs each value by itself. */
  hasBlocks: boolean;
  /** The escape and this file's own marker. A reader can start wherever they stand. */
  sync: Buffer;
}

export async function readHeader(window: Window): Promise<Header> {
  await window.ensure(HEAD_BYTES);
  const head = window.block.bytes.subarray(0, window.limit);
  if (head.toString("latin1", 0, 3) !== "SEQ" || (head[3] ?? 0) > 8) throw await wrongFormat(NAME, head);
  const [, , , version] = await take(window, 4);
  if (version !== VERSION) {
    throw new PermanentError(
      `the ${NAME} has version ${version}. Have Hadoop write it again, as version ${VERSION}.`,
    );
  }
  const text = async (): Promise<string> => String(await takeSized(window));
  const keyClass = await text();
  const valueClass = await text();
  const [isCompressed, hasBlocks] = await take(window, 2);
  const codec = isCompressed ? codecFor(await text()) : undefined;
  const metadataPairs = (await take(window, 4)).readUInt32BE();
  for (let i = 0; i < 2 * metadataPairs; i++) await takeSized(window);
  const sync = Buffer.concat([Buffer.alloc(4, SYNC_ESCAPE), await take(window, MARKER_BYTES)]);
  return { keyClass, valueClass, codec, hasBlocks: Boolean(hasBlocks), sync };
}

function codecFor(className: string): BlockCodec {
  const codec = CODECS.get(className);
  if (codec) return codec;
  const advice = "Write the file with deflate, gzip, bzip2, snappy, lz4 or zstd.";
  throw new PermanentError(`the ${NAME}'s codec ${className} is not supported. ${advice}`);
}
