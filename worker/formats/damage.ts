/** What is said of a binary file that cannot be read. */
import { AttemptError, messageOf } from "../../api/job-error.ts";

const SIGNATURES = [
  ["PAR1", "It is Parquet: set the input's format to parquet."],
  ["SEQ\x06", "It is a SequenceFile: set the input's format to sequencefile."],
  ["MRRECS", "Set the input's format to records."],
  ["\x1f\x8b", "It is packed with gzip as a whole: unpack it first."],
  ["\x28\xb5\x2f\xfd", "It is packed with zstd as a whole: unpack it first."],
  ["version https://git-lfs", "It is a Git LFS pointer: fetch the file that it stands for."],
] as const;

export const SIGNATURE_BYTES = 32;

/** `head` is the file's first bytes. */
export function wrongFormat(name: string, head: Buffer): AttemptError {
  const text = head.toString("latin1", 0, SIGNATURE_BYTES);
  const advice = SIGNATURES.find(([signature]) => text.startsWith(signature))?.[1];
  return new AttemptError(`this is not a ${name}. ${advice ?? "Check the input's path and format."}`);
}

export function damaged(name: string, cause: unknown): AttemptError {
  if (cause instanceof AttemptError) return cause;
  return new AttemptError(`the ${name} is damaged (${messageOf(cause)}). Restore it, or write it again.`);
}
