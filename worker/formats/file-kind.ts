/** What a file is, by its first bytes, and what to do about one that is not in the input's format. */
import { PermanentError } from "../../api/job-error.ts";
import { KIB } from "../../api/limits.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { Codec } from "../../platform/compression.ts";

export const HEAD_BYTES = 4 * KIB;

/** Control characters, but for those that space, colour or end text, and those that Hive and ASCII separate fields with. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: They are what is sought.
const NOT_IN_TEXT = /[\0\x04-\x08\x0e-\x19]/;

type Kind = { name: string; advice: string } | { codec: Codec };

const table = (name: string, format: InputSpec["format"]): Kind => ({
  name,
  advice: `set the input's format to ${format}`,
});
const archive = (name: string): Kind => ({
  name,
  advice: "unpack it first, or read it whole with the format file",
});
const foreign = (name: string): Kind => ({ name, advice: "convert it to Parquet, CSV or JSON first" });

/** By the library's names. It knows many more, some by two bytes, which UTF-16 text may start with too. */
const KINDS: Record<string, Kind> = {
  gz: { codec: "gzip" },
  bz2: { codec: "bzip2" },
  zst: { codec: "zstd" },
  xz: { codec: "xz" },
  lz4: { codec: "lz4" },
  parquet: table("Parquet", "parquet"),
  avro: table("Avro", "avro"),
  zip: archive("a zip archive"),
  jar: archive("a zip archive"),
  tar: archive("a tar archive"),
  "tar.gz": archive("a tar archive, packed with gzip"),
  "7z": archive("a 7z archive"),
  rar: archive("a RAR archive"),
  lz: archive("packed with lzip"),
  Z: archive("packed with compress"),
  xlsx: foreign("an Excel workbook"),
  ods: foreign("an OpenDocument spreadsheet"),
  arrow: foreign("an Arrow file"),
  sqlite: foreign("an SQLite database"),
};

/** Those that the library does not know. */
const SIGNATURES: [start: RegExp, kind: Kind][] = [
  [/^MRRECS\0/, table("a records file", "records")],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: It is the version.
  [/^SEQ\x06/, table("a SequenceFile", "sequencefile")],
  // Three letters are too few, so a message of Protobuf must follow, or the length of a compressed chunk.
  [/^ORC(?:[\b\n]|..[\0-\b])/s, foreign("ORC")],
  [/^version https:\/\/git-lfs/, { name: "a Git LFS pointer", advice: "fetch the file that it stands for" }],
];

/** Throws if these first bytes are those of a known binary file. Text is passed without loading the library. */
export async function requireText(head: Buffer, unpackedWith: Codec | undefined): Promise<void> {
  const isBinary = NOT_IN_TEXT.test(head.toString("latin1", 0, HEAD_BYTES));
  const kind = isBinary ? await kindOf(head) : undefined;
  if (!kind) return;
  throw new PermanentError(
    unpackedWith
      ? `what ${unpackedWith} unpacks from this file is not text. ${explain(kind, false)}`
      : `this file is not text. ${explain(kind, true)} If its bytes are meant as they are, set compression to none.`,
  );
}

/** `mayBePacked` says that the input's `compression` could unpack the file. */
export async function wrongFormat(name: string, head: Buffer, mayBePacked = false): Promise<PermanentError> {
  const kind = await kindOf(head);
  const article = /^[AEIOU]/.test(name) ? "an" : "a";
  const advice = kind ? explain(kind, mayBePacked) : "Check the input's path and format.";
  return new PermanentError(`this is not ${article} ${name}. ${advice}`);
}

async function kindOf(bytes: Buffer): Promise<Kind | undefined> {
  const head = bytes.subarray(0, HEAD_BYTES);
  const text = head.toString("latin1");
  const { fileTypeFromBuffer } = await import("file-type/core");
  const found = await fileTypeFromBuffer(head);
  return KINDS[found?.ext ?? ""] ?? SIGNATURES.find(([start]) => start.test(text))?.[1];
}

function explain(kind: Kind, mayBePacked: boolean): string {
  if ("name" in kind) return `It is ${kind.name}: ${kind.advice}.`;
  const advice = mayBePacked ? `set the input's compression to ${kind.codec}` : "unpack it first";
  return `It is packed with ${kind.codec} as a whole: ${advice}.`;
}
