import { JobError } from "../api/job-error.ts";

export function inputChanged(path: string): JobError {
  return new JobError(
    "InvalidInput",
    `The input ${path} changed or was removed after the job was planned. ` +
      "Run the job again when nothing writes to its input.",
  );
}

export function stagingGone(output: string): JobError {
  return new JobError(
    "InvalidOutput",
    `The job's files under ${output}/_temporary are gone: another job committed to this output first, ` +
      "or they were deleted. Give each job an output of its own.",
  );
}
