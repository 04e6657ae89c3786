/** How large a step's splits are, and where each of its files may be cut. */
import { defaultSplitBytes } from "../../api/defaults.ts";
import { JobError } from "../../api/job-error.ts";
import { parseBytes } from "../../api/quantity.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { Step } from "../../api/steps.ts";
import { outerCodecOf, requireCodec } from "../../platform/compression.ts";
import { needsTranscoding } from "../../platform/encodings.ts";
import type { InputFile } from "./plan.ts";
import type { CutFile } from "./splits.ts";

/** Nothing in the middle of such a file tells where a record starts. */
const UNSPLIT_FORMATS: readonly InputSpec["format"][] = ["file", "json", "warc"];

export function splitBytesOf({ map, streaming }: Step, inputBytes: number): number {
  const { maps, minSize = 1 } = streaming?.splits ?? {};
  const mostBytes = parseBytes(map.splitSize ?? defaultSplitBytes(inputBytes));
  const wantedBytes = maps ? Math.min(Math.floor(inputBytes / maps), mostBytes) : mostBytes;
  return Math.max(wantedBytes, parseBytes(minSize));
}

/** `lineCuts` are those that a planning stage found, for a file under `linesPerSplit`. */
export function cutFile(
  { map, streaming }: Step,
  file: InputFile,
  input: InputSpec,
  lineCuts: number[] | undefined,
): CutFile {
  const { sizeBytes } = file;
  if (input.linesPerSplit !== undefined)
    return { sizeBytes, standsAlone: sizeBytes > 0, cuts: lineCuts ?? [] };
  // A command's environment names one file.
  const standsAlone = Boolean(map.command ?? streaming?.map?.identity) && !streaming?.splits?.combineFiles;
  return {
    sizeBytes,
    standsAlone,
    isRecord: input.format === "file",
    cuts: isSplittable(file, input) ? undefined : [],
  };
}

/** Refuses a file that could not be read or cut as its entry asks. */
export function checkFile({ path }: InputFile, input: InputSpec): void {
  const codec = outerCodecOf(path, input);
  requireCodec(codec, path);
  if (input.linesPerSplit === undefined) return;
  if (codec || needsTranscoding(input) || input.recordDelimiter !== undefined) {
    const message = `linesPerSplit needs uncompressed files of plain lines, which ${path} is not. Use map.splitSize.`;
    throw new JobError("InvalidInput", message);
  }
}

export function isSplittable({ path }: Pick<InputFile, "path">, input: InputSpec): boolean {
  const { format, recordDelimiter = "" } = input;
  return (
    !UNSPLIT_FORMATS.includes(format) &&
    !outerCodecOf(path, input) &&
    !needsTranscoding(input) &&
    !overlapsItself(Buffer.from(recordDelimiter))
  );
}

/** In a run of such a delimiter, as of "\n\n", only the bytes before the run tell where each record ends. */
function overlapsItself(delimiter: Buffer): boolean {
  return delimiter.some(
    (_, shift) => shift > 0 && delimiter.subarray(shift).equals(delimiter.subarray(0, -shift)),
  );
}
