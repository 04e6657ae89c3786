/** What a job says of the entries of its input, once they are listed. */
import { JobError } from "../../api/job-error.ts";
import type { EntryNotes } from "./input-entry.ts";

const MAX_PROBLEMS = 10;

/** All entries that lack their files are reported together. One that was not listed has no notes. */
export function refuseEmptyEntries(entries: readonly (EntryNotes | undefined)[]): void {
  const problems = entries.flatMap((notes, place) => {
    const problem = notes && problemOf(notes);
    return problem ? [`spec.input[${place}]: ${problem}`] : [];
  });
  if (problems.length === 0) return;
  const more =
    problems.length > MAX_PROBLEMS ? [`So it is with ${problems.length - MAX_PROBLEMS} more.`] : [];
  const advice = "Check the path and, on a cluster, that volumeMounts puts a volume there.";
  throw new JobError("InvalidInput", [...problems.slice(0, MAX_PROBLEMS), ...more, advice].join("\n"));
}

export function problemOf(notes: EntryNotes): string | undefined {
  const { input, holds, failedOutputs } = notes;
  if (holds === "files" || input.allowEmpty) return undefined;
  if (failedOutputs[0]) return `${failedOutputs[0]} is the output of a job that failed, and has no _SUCCESS.`;
  if (holds === "noMatch") return `nothing matches ${input.path}${leftOutOf(notes)}`;
  if (input.allowEmpty === false)
    return `${input.path} holds no file${leftOutOf(notes)}, and allowEmpty is false.`;
  return undefined;
}

/** One for each kind, however many entries it is true of. */
export function warningsOf(entries: readonly EntryNotes[]): string[] {
  const empty = entries
    .filter(({ holds, input }) => holds !== "files" && input.allowEmpty === undefined)
    .map((notes) => `The input ${notes.input.path} holds no file${leftOutOf(notes)}.`);
  const partitioned = entries
    .filter(({ partitionFolder, input }) => partitionFolder !== undefined && input.partitions === undefined)
    .map(
      ({ partitionFolder, input }) =>
        `The input ${input.path} has folders such as ${partitionFolder}, whose values its records lack.`,
    );
  const copying = entries
    .flatMap(({ stillCopying }) => stillCopying)
    .map((path) => `${path} was left out, since hadoop fs -put is still copying it.`);
  const failed = entries
    .flatMap(({ failedOutputs, input }) => (input.allowEmpty ? [] : failedOutputs))
    .map((path) => `${path} is the output of a job that failed, so it adds nothing to the input.`);
  return [
    ...summed(empty, "Set the entry's allowEmpty to true if that may be, or to false to refuse it."),
    ...summed(
      partitioned,
      "Set the entry's partitions to true to add them to each row and to read such folders that start with _, or else to false.",
    ),
    ...summed(copying, "Run the job again when it is whole."),
    ...summed(failed, "Run that job again, or remove the folder."),
  ];
}

function summed([first, ...others]: readonly string[], advice: string): string[] {
  if (first === undefined) return [];
  return [
    others.length > 0 ? `${first} So it is with ${others.length} more. ${advice}` : `${first} ${advice}`,
  ];
}

function leftOutOf({ hiddenNames, stillCopying }: EntryNotes): string {
  if (stillCopying.length > 0) return " but what hadoop fs -put is still copying";
  return hiddenNames > 0 ? " but hidden names, which hidden: true would list" : "";
}
