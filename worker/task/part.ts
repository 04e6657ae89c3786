import { SUFFIXES } from "../../api/compression.ts";
import { partName } from "../../api/names.ts";
import type { StagedPart } from "../../api/protocol/task.ts";
import { compressorFor } from "../formats/compression/compress.ts";
import { TextWriter } from "../formats/text-writer.ts";
import type { Attempt } from "./attempt.ts";

/** The file that an attempt of the last stage writes. */
export interface Part {
  writer: TextWriter;
  close(): Promise<StagedPart[]>;
}

export async function openPart({ config, assignment, counts, progress, storageFor }: Attempt): Promise<Part> {
  const { path, compression = "none", separator = "\t", omitEmptyParts } = config.output;
  const name = partName(assignment.attempt.index) + (compression === "none" ? "" : SUFFIXES[compression]);
  const sink = await storageFor(path).stage(path, assignment.stagingPath, name);
  const compressor = compressorFor(compression);
  const writer = new TextWriter((bytes) => sink.write(compressor.pack(bytes)), separator);
  const close = async (): Promise<StagedPart[]> => {
    writer.flush();
    sink.write(compressor.end());
    const part = await sink.close(() => progress.beat());
    if (omitEmptyParts && writer.records === 0) return [];
    counts.BYTES_WRITTEN += part.sizeBytes;
    return [part];
  };
  return { writer, close };
}
