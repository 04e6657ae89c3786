/** What a checkpoint has spared a job, and why not the rest. */
import * as z from "zod";
import { ROLES } from "./names.ts";

const CAUSES = {
  NothingStored: "the checkpoint had no result of theirs",
  NewInput: "their input is new, or they had not finished",
  Changed: "the code or the settings have changed",
  Damaged: "stored results were missing or damaged",
} as const;
export type MissCause = keyof typeof CAUSES;

export const reuseSchema = z.object({
  step: z.string().optional().describe("The step's name, in a job that has steps."),
  role: z.enum(ROLES).describe("Its maps or its reducers."),
  tasks: z.int().describe("How many there are, over all rounds."),
  reused: z.int().describe("How many a stored result has spared."),
  cause: z
    .enum(Object.keys(CAUSES) as MissCause[])
    .optional()
    .describe("Why the others have to run."),
});
export type Reuse = z.infer<typeof reuseSchema>;

export function describeReuse({ step, role, tasks, reused, cause }: Reuse): string {
  const count = `${reused} of ${tasks} ${role} tasks${step === undefined ? "" : ` of the step ${step}`}`;
  if (cause === undefined) return `${count}.`;
  return reused === 0 ? `${count}, since ${CAUSES[cause]}.` : `${count}. For the others, ${CAUSES[cause]}.`;
}
