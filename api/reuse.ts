/** What a checkpoint has spared a job, and why not the rest. */
import * as z from "zod";
import { MISS_CAUSES } from "./miss-causes.ts";
import { ROLES } from "./names.ts";

export type MissCause = keyof typeof MISS_CAUSES;

export const reuseSchema = z.object({
  step: z.string().optional().describe("The step's name, in a job that has steps."),
  role: z.enum(ROLES).describe("Its maps or its reducers."),
  tasks: z.int().describe("How many there are, over all rounds."),
  reused: z.int().describe("How many a stored result has spared."),
  cause: z
    .enum(Object.keys(MISS_CAUSES) as MissCause[])
    .optional()
    .describe("Why the others have to run."),
});
export type Reuse = z.infer<typeof reuseSchema>;

export function describeReuse({ step, role, tasks, reused, cause }: Reuse): string {
  const count = `${reused} of ${tasks} ${role} tasks${step === undefined ? "" : ` of the step ${step}`}`;
  if (cause === undefined) return `${count}.`;
  return reused === 0
    ? `${count}, since ${MISS_CAUSES[cause]}.`
    : `${count}. For the others, ${MISS_CAUSES[cause]}.`;
}
