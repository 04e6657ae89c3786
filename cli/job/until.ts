import { JobError } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";

/**
 * The spec for `--until`. The manifest's output settings are meant for the last step's result, so only the way to
 * reach the storage is kept. Above all, its `overwrite` gives no leave to replace what lies at another path.
 */
export function specUntil(spec: JobSpec, step: string, output: string | undefined): JobSpec {
  if (output === undefined)
    throw refusal(step, "needs --output, so that a step's result does not take the place of the job's.");
  if (!spec.steps) throw refusal(step, "needs a job that has steps. Leave it out.");
  const names = spec.steps.map(({ name }) => name);
  if (!names.includes(step))
    throw refusal(step, `names no step of the job. Name one of ${names.join(", ")}.`);
  // This run's commit must not remove what the job itself has kept, so it has a checkpoint of its own.
  const checkpoint = spec.checkpoint && { codeVersion: spec.checkpoint.codeVersion };
  return { ...spec, checkpoint, output: { path: output, s3: spec.output.s3, format: "jsonl" } };
}

function refusal(step: string, problem: string): JobError {
  return new JobError("InvalidSpec", `--until ${step} ${problem}`);
}
