/** From the bytes of a file in the input's `encoding` to lines and strings. */
import { isUtf8 } from "node:buffer";
import { codeOf, PermanentError } from "../../api/job-error.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { encodingOf, needsTranscoding } from "../../platform/encodings.ts";
import type { Block } from "../engine/encoding/block.ts";
import { type ByteSource, type Chunks, chunksOf, sourceOf } from "./chunks.ts";
import { firstByteFor, LineReader, markedAs, WHOLE_STREAM } from "./line-reader.ts";
import { BadRecordError, type StoredPiece } from "./record-reader.ts";

interface Range {
  start: number;
  end: number;
}

export async function openLines(stored: StoredPiece, range: Range = stored.piece): Promise<LineReader> {
  const { input, block, isRaw, isCompressed } = stored;
  const delimiter = input.recordDelimiter === undefined ? undefined : Buffer.from(input.recordDelimiter);
  const source = await stored.open(firstByteFor(range.start, delimiter));
  const isWhole = isCompressed || needsTranscoding(input);
  const isUtf8Text = encodingOf(input) === "utf-8" || needsTranscoding(input);
  const markInUtf8 = isRaw ? "drop" : "check";
  return new LineReader(asLineBytes(source, input), isWhole ? WHOLE_STREAM : range, block, {
    delimiter,
    isAligned: input.linesPerSplit !== undefined,
    byteOrderMark: isUtf8Text ? markInUtf8 : "refuse",
  });
}

/** Bytes in which line ends can be found, and which a `LineDecoder` takes. */
export function asLineBytes(source: ByteSource, input: InputSpec): ByteSource {
  return needsTranscoding(input) ? sourceOf(transcode(chunksOf(source), encodingOf(input))) : source;
}

async function* transcode(chunks: Chunks, encoding: string): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const chunk of chunks) {
      decoder ??= new TextDecoder(withByteOrder(encoding, chunk), { fatal: true });
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
    decoder?.decode();
  } catch (error) {
    if (codeOf(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new PermanentError(notValid("file", encoding));
  }
}

/** The label utf-16 means little-endian, but people use it for both. */
function withByteOrder(encoding: string, head: Uint8Array): string {
  if (!encoding.startsWith("utf-16")) return encoding;
  const mark = Buffer.from(head.subarray(0, 2)).toString("hex");
  if (mark === "efbb") throw markedAs("utf-8");
  return { feff: "utf-16be", fffe: "utf-16le" }[mark] ?? encoding;
}

export class LineDecoder {
  /** Whether the last text had bytes that are not valid, which it holds as replacement characters. */
  wasAltered = false;
  /** The lines are UTF-8 already. */
  readonly isPlain: boolean;
  readonly #encoding: string;
  readonly #decoder: InstanceType<typeof TextDecoder>;

  constructor(input: InputSpec) {
    this.#encoding = needsTranscoding(input) ? "utf-8" : encodingOf(input);
    this.isPlain = this.#encoding === "utf-8";
    this.#decoder = new TextDecoder(this.#encoding);
  }

  lenient({ block, start, end }: Range & { block: Block }): string {
    // The decoder is called twice, since in one call Node 20 would take windows-1252 for Latin-1.
    const text = this.isPlain
      ? block.bytes.toString("utf8", start, end)
      : this.#decoder.decode(block.bytes.subarray(start, end), { stream: true }) + this.#decoder.decode();
    this.wasAltered = text.includes("\ufffd") && !(this.isPlain && isUtf8(block.bytes.subarray(start, end)));
    return text;
  }

  strict(line: Range & { block: Block }): string {
    const text = this.lenient(line);
    if (this.wasAltered) throw new BadRecordError(this.complaint);
    return text;
  }

  get complaint(): string {
    return notValid("record", this.#encoding);
  }
}

function notValid(subject: string, encoding: string): string {
  const advice =
    "Set the input's encoding to the one that the file was saved in, such as windows-1252 or utf-16.";
  return `the ${subject} is not valid ${encoding.toUpperCase()}. ${advice}`;
}
