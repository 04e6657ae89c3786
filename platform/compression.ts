import zlib from "node:zlib";
import { JobError } from "../api/job-error.ts";
import type { InputSpec } from "../api/spec/input.ts";

export const SUFFIXES = {
  gzip: ".gz",
  bzip2: ".bz2",
  deflate: ".deflate",
  zstd: ".zst",
  snappy: ".snappy",
  xz: ".xz",
  lz4: ".lz4",
} as const;
export type Codec = keyof typeof SUFFIXES;

/** By its suffix alone, as in Hadoop, but in any letter case. */
export function codecOf(path: string): Codec | undefined {
  const name = path.toLowerCase().replace(/\.zstd$/, SUFFIXES.zstd);
  return (Object.keys(SUFFIXES) as Codec[]).find((codec) => name.endsWith(SUFFIXES[codec]));
}

/** These formats compress their own blocks, so that they still split. Their files' suffixes mean nothing. */
export function packsItself(format: string | undefined): boolean {
  return format === "parquet" || format === "sequencefile" || format === "records" || format === "avro";
}

/** What a file of this input has to be unpacked with, before it can be read. */
export function outerCodecOf(path: string, { format, compression }: InputSpec): Codec | undefined {
  if (compression !== undefined) return compression === "none" ? undefined : compression;
  if (packsItself(format)) return undefined;
  const codec = codecOf(path);
  // Jobs exist that take an .xz file whole and unpack it themselves.
  return codec === "xz" && format === "file" ? undefined : codec;
}

/** `subject` names the file or the field that asks for it. */
export function requireCodec(codec: string | undefined, subject: string): void {
  if (codec === "zstd" && !zlib.createZstdDecompress) {
    const advice = "Use a newer Node, or gzip.";
    throw new JobError(
      "InvalidSpec",
      `${subject}: zstd needs Node 22.15, and this is ${process.version}. ${advice}`,
    );
  }
}
