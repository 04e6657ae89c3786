import { partName } from "../../api/names.ts";
import type { StagedPart } from "../../api/protocol/task.ts";
import { storageFor } from "../../storage/resolve.ts";
import { TextWriter } from "../formats/text-writer.ts";
import type { Attempt } from "./attempt.ts";

/** The file that an attempt of the last stage writes. */
export interface Part {
  writer: TextWriter;
  close(): Promise<StagedPart>;
}

export async function openPart({ config, assignment, counts }: Attempt): Promise<Part> {
  const name = partName(assignment.attempt.index);
  const sink = await storageFor(config.output.path).stage(config.output.path, assignment.stagingPath, name);
  const writer = new TextWriter((bytes) => sink.write(bytes));
  const close = async (): Promise<StagedPart> => {
    writer.flush();
    const part = await sink.close();
    counts.BYTES_WRITTEN += part.sizeBytes;
    return part;
  };
  return { writer, close };
}
