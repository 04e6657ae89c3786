import { outerCodecOf } from "../../platform/compression.ts";
import type { Source } from "../../storage/storage.ts";
import { type ByteSource, chunksOf, sourceOf } from "./chunks.ts";
import { decompress } from "./compression/decompress.ts";
import { HEAD_BYTES, requireText } from "./file-kind.ts";
import type { StoredPiece } from "./record-reader.ts";

/** Any bytes would pass for these, or fail with advice on encodings. The other formats check their own signatures. */
const TEXT_FORMATS = ["text", "csv", "jsonl", "json"];

export interface OpenPiece extends StoredPiece {
  /** How far into the stored file the reading has come. */
  readTo: number;
  /** Throws if the file changed while it was read. */
  close(): Promise<void>;
}

/** `isTrusted` leaves out the check that a file which is read as text is not a known binary one. */
export function openPiece(
  openAt: (position: number) => Promise<Source>,
  given: Omit<StoredPiece, "isCompressed" | "open">,
  isTrusted = false,
): OpenPiece {
  const { piece, input } = given;
  const codec = outerCodecOf(piece.path, input);
  let needsCheck =
    !isTrusted && input.compression !== "none" && TEXT_FORMATS.includes(input.format ?? "text");
  let source: Source | undefined;
  let unpacked: AsyncGenerator<Uint8Array> | undefined;

  const close = async (): Promise<void> => {
    // A decoder that is left half way would keep its window until the next garbage collection.
    await unpacked?.return(undefined);
    await source?.close();
    source = undefined;
  };
  const openContent = async (position: number): Promise<ByteSource> => {
    await close();
    const stored = await openAt(position);
    source = stored;
    opened.readTo = position;
    const read = async (target: Uint8Array): Promise<number> => {
      const count = await stored.read(target);
      opened.readTo += count;
      return count;
    };
    unpacked = codec && decompress(codec, chunksOf({ read }));
    return unpacked ? sourceOf(unpacked) : { read };
  };
  const open = async (position: number): Promise<ByteSource> => {
    if (!needsCheck) return openContent(position);
    needsCheck = false;
    const checked = checkingHead(await openContent(0), (head) => requireText(head, codec));
    if (position === 0) return checked;
    // A later split looks too, or it would succeed on garbage while only the first failed.
    await checked.read(Buffer.allocUnsafe(HEAD_BYTES));
    return openContent(position);
  };
  const opened: OpenPiece = { ...given, isCompressed: codec !== undefined, readTo: 0, open, close };
  return opened;
}

/** Checks the bytes of the first read where they land, so that a small file costs no further read or copy. */
function checkingHead(source: ByteSource, check: (head: Buffer) => Promise<void>): ByteSource {
  let isChecked = false;
  let isAtEnd = false;
  const readHead = async (target: Uint8Array): Promise<number> => {
    isChecked = true;
    let filled = 0;
    while (filled < Math.min(target.length, HEAD_BYTES) && !isAtEnd) {
      const count = await source.read(target.subarray(filled));
      filled += count;
      isAtEnd = count === 0;
    }
    await check(Buffer.from(target.buffer, target.byteOffset, filled));
    return filled;
  };
  const read = (target: Uint8Array): Promise<number> => {
    if (!isChecked) return readHead(target);
    return isAtEnd ? Promise.resolve(0) : source.read(target);
  };
  return { read };
}
