/** What a job must come to. It reads the spec as the docs describe it, and shares no code with the planner. */
import type { StepSpec } from "../../../api/spec/steps.ts";
import { factorOf, inputFile, sumOf } from "./weights.ts";
import type { Workload } from "./workload.ts";

export interface Expected {
  output: number;
  /** The sum of every run's weight. */
  counted: number;
}

/** `roundsOf` is how often a loop ran, which nondeterministic code leaves open. `leftOut` is the poisoned split's weight. */
export function expectedOf(
  workload: Workload,
  roundsOf: (step: string) => number,
  leftOut: number,
): Expected {
  const { spec, files } = workload;
  const inputNames = spec.input.map(({ name = "" }) => name);
  const steps: StepSpec[] = spec.steps ?? [{ name: "main" }];
  const weights = new Map<string, number>();
  for (const { name = "", path } of spec.input) {
    const own = Object.keys(files).filter((file) => file.startsWith(`${path}/`));
    weights.set(name, sumOf(own.map((file) => inputFile(file).weight)));
  }
  const fromOf = (step: StepSpec): string[] => {
    const before = steps[steps.indexOf(step) - 1];
    return (
      step.from ?? (before ? [before.name] : inputNames).filter((name) => !step.broadcast?.includes(name))
    );
  };
  const runs: number[] = [];
  const run = (step: StepSpec, round: number, standIns: Record<string, string>): void => {
    const read = [...fromOf(step), ...(step.broadcast ?? [])].map(
      (name) => weights.get(standIns[name] ?? name) ?? Number.NaN,
    );
    const weight = Math.imul(sumOf(read) - (runs.length === 0 ? leftOut : 0), factorOf(step.name, round));
    weights.set(step.name, weight);
    runs.push(weight);
  };
  for (const [index, step] of steps.entries()) {
    run(step, 0, {});
    if (!step.repeat) continue;
    const { since = step.name } = step.repeat;
    const body = steps.slice(
      steps.findIndex(({ name }) => name === since),
      index + 1,
    );
    const replaced = step.repeat.replaces ?? fromOf(body[0] ?? step)[0] ?? "";
    for (let round = 1; round < roundsOf(step.name); round++)
      for (const each of body) run(each, round, { [replaced]: step.name });
  }
  return { output: runs.at(-1) ?? 0, counted: sumOf(runs) };
}
