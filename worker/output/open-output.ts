import type { Attempt } from "../attempt/attempt.ts";
import { PartOutput } from "./part-output.ts";
import { StepOutput } from "./step-output.ts";
import type { TaskOutput } from "./task-output.ts";

export async function openOutput(attempt: Attempt): Promise<TaskOutput> {
  return attempt.config.writesOutput ? PartOutput.open(attempt) : new StepOutput(attempt);
}
