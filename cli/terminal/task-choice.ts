/** Which tasks the user of `logs` asks for. */
import { JobError } from "../../api/job-error.ts";
import { ROLES } from "../../api/names.ts";
import { PURPOSES } from "../../api/report.ts";
import type { StagePlace } from "../../platform/task-names.ts";

const KINDS: readonly string[] = [...ROLES, ...PURPOSES];
const TASK = `(?<kind>${KINDS.join("|")})(?:-(?<index>\\d+))?`;
const IN_ANY_STEP = new RegExp(`^${TASK}$`);
const IN_ONE_STEP = new RegExp(`^(?<step>[A-Za-z_]\\w*)(?:\\.(?<round>\\d+))?(?:\\.${TASK})?$`);

/** What is missing may be anything. */
export interface TaskChoice {
  step?: string | undefined;
  round?: number | undefined;
  kind?: string | undefined;
  index?: number | undefined;
}

/** `steps` are the names of the job's steps. A step that is named like a kind of task wins over that kind. */
export function parseTaskChoice(text: string, steps: readonly string[]): TaskChoice {
  const inOneStep = IN_ONE_STEP.exec(text)?.groups;
  const fields = steps.includes(inOneStep?.step ?? "") ? inOneStep : IN_ANY_STEP.exec(text)?.groups;
  if (!fields) throw new JobError("InvalidSpec", `"${text}" is no task. ${adviceFor(steps)}`);
  return {
    step: fields.step,
    round: numberIn(fields.round),
    kind: fields.kind,
    index: numberIn(fields.index),
  };
}

export function isChosen(choice: TaskChoice, task: (StagePlace & { index: number }) | undefined): boolean {
  const fields = ["step", "round", "kind", "index"] as const;
  return fields.every((field) => choice[field] === undefined || choice[field] === task?.[field]);
}

function adviceFor(steps: readonly string[]): string {
  const [first] = steps;
  if (first === undefined) return "Write map-3 or reduce-0, or map or reduce for all of a role.";
  return `Write ${first} for a step, ${first}.map-3 for a task, or ${first}.2.map-3 for one in round 2. The steps are ${steps.join(", ")}.`;
}

function numberIn(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits);
}
