import zlib from "node:zlib";
import { JobError } from "../api/job-error.ts";

export const SUFFIXES = {
  gzip: ".gz",
  bzip2: ".bz2",
  deflate: ".deflate",
  zstd: ".zst",
  snappy: ".snappy",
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
  return format === "parquet" || format === "sequencefile" || format === "records";
}

/** What a file of this format has to be unpacked with, before it can be read. */
export function outerCodecOf(path: string, format: string | undefined): Codec | undefined {
  return packsItself(format) ? undefined : codecOf(path);
}

/** `subject` names the file or the field that asks for it. */
export function requireCodec(codec: string | undefined, subject: string): void {
  if (codec === "lz4") {
    throw new JobError("InvalidInput", `${subject}: LZ4 is not supported. Unpack it, or use gzip or zstd.`);
  }
  if (codec === "zstd" && !zlib.createZstdDecompress) {
    const advice = "Use a newer Node, or gzip.";
    throw new JobError(
      "InvalidSpec",
      `${subject}: zstd needs Node 22.15, and this is ${process.version}. ${advice}`,
    );
  }
}
