/** How large a job's splits are, and where each of its files may be cut. */

import { defaultSplitBytes } from "../../api/defaults.ts";
import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { parseBytes } from "../../api/quantity.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { codecOf, outerCodecOf, requireCodec } from "../../platform/compression.ts";
import { needsTranscoding } from "../../platform/encodings.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { lineCuts } from "./line-splits.ts";
import type { InputFile } from "./plan.ts";
import { type CutFile, tooManyMaps } from "./splits.ts";

export function splitBytesOf({ map, streaming }: JobSpec, inputBytes: number): number {
  const { maps, minSize = 1 } = streaming?.splits ?? {};
  const mostBytes = parseBytes(map?.splitSize ?? defaultSplitBytes(inputBytes));
  return Math.max(Math.min(maps ? Math.floor(inputBytes / maps) : mostBytes, mostBytes), parseBytes(minSize));
}

export async function cutFiles(
  spec: JobSpec,
  files: readonly InputFile[],
  storageFor: StorageResolver,
): Promise<CutFile[]> {
  const { map, streaming } = spec;
  // A command's environment names one file.
  const standsAlone = Boolean(map?.command ?? streaming?.map?.identity) && !streaming?.splits?.combineFiles;
  const cut: CutFile[] = [];
  for (const file of files) {
    const { sizeBytes } = file;
    const input = spec.input[file.input] ?? { path: file.path };
    requireCodec(outerCodecOf(file.path, input.format), file.path);
    if (input.linesPerSplit === undefined) {
      cut.push({
        sizeBytes,
        standsAlone,
        isRecord: input.format === "file",
        cuts: isSplittable(file, input) ? undefined : [],
      });
    } else {
      cut.push({ sizeBytes, standsAlone: sizeBytes > 0, cuts: await cutByLines(file, input, storageFor) });
    }
  }
  return cut;
}

export function isSplittable({ path }: InputFile, input: InputSpec): boolean {
  const { format, recordDelimiter = "" } = input;
  return (
    format !== "file" &&
    !outerCodecOf(path, format) &&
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

async function cutByLines(file: InputFile, input: InputSpec, storageFor: StorageResolver): Promise<number[]> {
  if (codecOf(file.path) || needsTranscoding(input) || input.recordDelimiter !== undefined) {
    const message = `linesPerSplit needs uncompressed files of plain lines, which ${file.path} is not. Use map.splitSize.`;
    throw new JobError("InvalidInput", message);
  }
  const source = await storageFor(file.path, file.input).open(file, 0);
  const cuts: number[] = [];
  try {
    for await (const cut of lineCuts(source, input.linesPerSplit ?? 1)) {
      if (cuts.push(cut) > LIMITS.mapTasks) throw tooManyMaps();
    }
  } finally {
    await source.close();
  }
  return cuts;
}
