/** Only running a module tells which functions a step's object or a Python module has, so a worker is asked. */
import { JobError } from "../../api/job-error.ts";
import { MODULE_FUNCTIONS } from "../../api/names.ts";
import { hasCommand, type Step } from "../../api/steps.ts";
import { present } from "../../platform/assert.ts";
import { exportsAnswerSchema } from "../../platform/protocol/questions.ts";
import type { Planner } from "../core/stage-spec.ts";
import { functionNamesOf, functionsOf, isPythonAt } from "./code.ts";
import { groupOf, type StepRun, stageOf } from "./step-run.ts";

/** A step's functions, and the other names that were perhaps meant as such. Null if the module holds nothing for it. */
export type StepNames = Map<Step, string[] | null>;

/** `runs` has one for each step. */
export function* findFunctions(runs: readonly StepRun[]): Planner<StepNames> {
  const found: StepNames = new Map();
  const questions = new Map<string, StepRun[]>();
  for (const run of runs) {
    const known = functionNamesOf(run.spec, run.plan, run.step);
    if (known) found.set(run.step, known);
    else questions.set(questionKeyOf(run), [...(questions.get(questionKeyOf(run)) ?? []), run]);
  }
  for (const asked of questions.values()) {
    const answers = yield* ask(asked);
    for (const [place, run] of asked.entries()) {
      const names = answers[place] ?? null;
      if (isPython(run)) checkPython(run, names);
      found.set(run.step, names);
    }
  }
  return found;
}

/** What Python can import depends on the image, so each shape of pod is asked by itself. */
function questionKeyOf(run: StepRun): string {
  return isPython(run) ? `${moduleOf(run)} on ${run.pools.map.shape}` : "javascript";
}

function* ask(runs: readonly StepRun[]): Planner<(string[] | null)[]> {
  const run = present(runs[0], "a step to ask about");
  const step = isPython(run) && run.spec.steps ? run.step.name : undefined;
  const stage = {
    ...stageOf(run, "exports", "answer", [{ sizeBytes: 1 }]),
    place: { ...(step && { step }), kind: "exports" as const },
  };
  const steps = runs.map((each) => functionsOf(each.spec, each.plan, each.step).export ?? "");
  const question = { kind: "exports" as const, module: moduleOf(run), steps };
  const { answers } = yield { ...groupOf(run, [stage], { question }), step: undefined, stepsDone: 0 };
  return exportsAnswerSchema.parse(JSON.parse(String(answers[0])));
}

function checkPython(run: StepRun, names: readonly string[] | null): void {
  const { spec, plan, step } = run;
  const { name } = present(plan.config.modules[moduleOf(run)], "a step's module");
  if (names === null && !hasCommand(step)) {
    const example = `Write: class ${step.name}, with methods such as map and reduce, or with only pass for a step with no code.`;
    throw new JobError(
      "InvalidModule",
      `The step ${step.name} needs a class of its name, but ${name} has none. ${example}`,
    );
  }
  const isTopLevel = functionsOf(spec, plan, step).export === undefined;
  if (isTopLevel && !MODULE_FUNCTIONS.some((each) => names?.includes(each))) {
    const has = names?.length ? `It has ${names.join(", ")}.` : "It has no function.";
    const wanted = "map, map_batch, combine, partition, reduce, setup, cleanup";
    throw new JobError("InvalidModule", `${name} has none of ${wanted}. ${has} Write: def map(record, ctx):`);
  }
}

function moduleOf({ spec, plan, step }: StepRun): number {
  return present(functionsOf(spec, plan, step).functions, "a step's module");
}

export function isPython({ spec, plan, step }: StepRun): boolean {
  return isPythonAt(plan, functionsOf(spec, plan, step).functions);
}
