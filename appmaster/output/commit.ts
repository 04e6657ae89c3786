import { JobError } from "../../api/job-error.ts";
import { MAX_WARNINGS, type Progress } from "../../platform/protocol/control.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { stagingGone } from "../../storage/errors.ts";
import { checkAgreement } from "./agreement.ts";
import { type CommitRecord, type PartFormat, type ReplacedPart, readCommit } from "./commit-record.ts";
import { canFinish } from "./finish-commit.ts";
import { inspectOutput, type Overwrite } from "./inspect.ts";
import type { Output } from "./layout.ts";
import { repeatedAmong } from "./part-names.ts";

export interface CommitRequest {
  jobUid: string;
  baseCommit: number;
  overwrite: Overwrite;
  /** Throws if one of these parts must stay. Which folders get rows is not known when the job is planned. */
  checkReplaced?(replaces: readonly ReplacedPart[]): Promise<void>;
  parts: StagedPart[];
  format?: PartFormat | undefined;
  progress: Progress;
}

/**
 * Records that a job's parts are to be the output, or throws if another job has done so since this one was planned.
 * The one step that decides is the creation of the record. It can be called again after any failure.
 */
export async function decideCommit(output: Output, request: CommitRequest): Promise<CommitRecord> {
  const number = request.baseCommit + 1;
  const record =
    (await readCommit(output, number)) ??
    (await propose(output, number, request).catch(async (error: unknown) => {
      // A commit that lands meanwhile trips the checks in many ways, and is itself the answer.
      const winner = await readCommit(output, number);
      if (!winner) throw error;
      return winner;
    }));
  if (record?.jobUid !== request.jobUid) {
    const message = `Another job committed to ${output.path} first, and its result stays. Give each job an output of its own.`;
    throw new JobError("InvalidOutput", message);
  }
  return record;
}

/** Returns the record that won: this one, a rival job's, or that of another AppMaster of this job. */
async function propose(
  output: Output,
  number: number,
  request: CommitRequest,
): Promise<CommitRecord | undefined> {
  const { storage } = output;
  const { jobUid, parts, format, overwrite } = request;
  const names = parts.map(({ name }) => name);
  const repeated = repeatedAmong(names);
  if (repeated !== undefined) {
    const message = `The job wrote two files named ${repeated}. Put mapreduce_task_partition into the name of each that a command leaves.`;
    throw new JobError("InvalidOutput", message);
  }
  const warnings = [...(await checkAgreement(output, jobUid, parts)), ...request.progress.warnings];
  const progress = { ...request.progress, warnings: warnings.slice(0, MAX_WARNINGS) };
  const { replaces, baseCommit } = await inspectOutput(output, overwrite, names);
  if (baseCommit >= number) return readCommit(output, number);
  await request.checkReplaced?.(replaces);
  if (!(await canFinish(output, parts))) throw stagingGone(output.path);

  const losers = (await storage.list(output.allStaging))
    .map(({ name }) => name)
    .filter((name) => name !== jobUid);
  const isPartial = overwrite === "partitions" || undefined;
  const record: CommitRecord = {
    version: 1,
    number,
    jobUid,
    parts,
    format,
    replaces,
    isPartial,
    losers,
    progress,
  };
  await storage.makeFolder(output.commits);
  return (await storage.create(output.commit(number), JSON.stringify(record)))
    ? record
    : readCommit(output, number);
}
