import * as z from "zod";
import { progressSchema } from "../../platform/protocol/control.ts";
import { relativePathSchema } from "../../platform/protocol/fields.ts";
import { stagedPartSchema } from "../../platform/protocol/task.ts";
import type { Output } from "./layout.ts";
import { readStored } from "./stored.ts";

/** How to read parts. The name is any string, so that a record which names a later release's format still opens. */
const partFormatSchema = z.object({
  name: z.string(),
  csv: z
    .object({ delimiter: z.string(), header: z.boolean(), columns: z.array(z.string()) })
    .partial()
    .optional(),
});
export type PartFormat = z.infer<typeof partFormatSchema>;

/** The decision that a job's parts are the output. It holds all that anyone needs to carry it out. */
const commitRecordSchema = z.object({
  version: z.literal(1),
  number: z.int().min(1),
  jobUid: relativePathSchema,
  parts: z.array(stagedPartSchema),
  /** Older records lack it. */
  format: partFormatSchema.optional(),
  replaces: z.array(z.object({ name: relativePathSchema, version: z.string() })),
  /** It replaced only some folders, so files of earlier commits may still be there. */
  isPartial: z.boolean().optional(),
  /** The jobs that had staging here when this one won. They planned before it, so they can no longer win. */
  losers: z.array(relativePathSchema),
  /** So that an AppMaster which finds the job committed can still report its counters. */
  progress: progressSchema,
});
export type CommitRecord = z.infer<typeof commitRecordSchema>;
export type ReplacedPart = CommitRecord["replaces"][number];

export function readCommit(output: Output, number: number): Promise<CommitRecord | undefined> {
  return readStored(output.storage, output.commit(number), commitRecordSchema);
}

/** The numbers of the output's commits, newest first. */
export async function commitNumbersOf(output: Output): Promise<number[]> {
  const names = (await output.storage.list(output.commits)).map(({ name }) => name);
  const numbers = names.filter((name) => /^\d+$/.test(name)).map(Number);
  return numbers.sort((a, b) => b - a);
}

/** The output's commit records, newest first. */
export async function* commitsOf(output: Output): AsyncGenerator<CommitRecord> {
  for (const number of await commitNumbersOf(output)) {
    const record = await readCommit(output, number);
    if (record) yield record;
  }
}

export async function findCommitOf(output: Output, jobUid: string): Promise<CommitRecord | undefined> {
  for await (const record of commitsOf(output)) if (record.jobUid === jobUid) return record;
  return undefined;
}
