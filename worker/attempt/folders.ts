import { permanent } from "../../api/job-error.ts";
import { clip, LIMITS } from "../../api/limits.ts";
import { describeType, InvalidDataError } from "../engine/encoding/data.ts";

const MAX_STEP_BYTES = 255;
/** Readers skip hidden names, and `..` would leave the output. */
const BAD_STEP = /^$|^[_.]|[\p{Cc}\p{Cs}]/u;

/** The folder in the options of `ctx.write`. Its name often comes from the data, so nothing about it is trusted. */
export function folderIn(options: unknown): string | undefined {
  if (options === undefined) return undefined;
  if (typeof options !== "object" || options === null) {
    throw permanent(
      new InvalidDataError("write takes a row and { folder }. To write a key and a value, use emit."),
    );
  }
  const folder = "folder" in options ? options.folder : undefined;
  if (folder === undefined || (typeof folder === "string" && isFolder(folder))) return folder;
  const given = typeof folder === "string" ? JSON.stringify(clip(folder, 200)) : describeType(folder);
  const rule = `It is a string of at most ${LIMITS.partNameChars} characters, such as "2024/eu", in which no name is empty, has over ${MAX_STEP_BYTES} bytes, or starts with _ or a dot.`;
  throw permanent(new InvalidDataError(`${given} cannot be a folder of the output. ${rule}`));
}

function isFolder(folder: string): boolean {
  return (
    folder.length <= LIMITS.partNameChars &&
    folder.split("/").every((step) => !BAD_STEP.test(step) && Buffer.byteLength(step) <= MAX_STEP_BYTES)
  );
}
