/** A job's steps and loops, as the order in which their stages run. */

import { JobError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { MODULE_FUNCTIONS, type Role } from "../../api/names.ts";
import { type Loop, type Source, sourcesInRound } from "../../api/spec/dataflow.ts";
import type { JobSpec } from "../../api/spec.ts";
import { type Step, stepsOf } from "../../api/steps.ts";
import { present } from "../../platform/assert.ts";
import type { Pool } from "../../platform/pools.ts";
import type { BroadcastSpec, Planner, RoundEnd } from "../core/stage-spec.ts";
import { checkCode } from "./check-code.ts";
import { formatsOf, functionsOf } from "./code.ts";
import { findFunctions, isPython } from "./find-functions.ts";
import { filesOf, mayHoldRecord, wholeFile } from "./input-tasks.ts";
import { findListedColumns } from "./listed-columns.ts";
import { totalOf, verdictOn } from "./loops.ts";
import type { Plan } from "./plan.ts";
import { partTasks, type StepOutcome, StepPlanner } from "./step-planner.ts";
import { type Feed, groupOf, type StepResult, type StepRun, stageOf } from "./step-run.ts";
import { unusedExports, unusedFields } from "./unused-exports.ts";

type Pools = readonly Record<Role, Pool>[];

/** `pools` are the core's own, since it tells pools apart by their identity. */
export function planJob(
  spec: JobSpec,
  plan: Plan,
  pools: Pools,
  warn: (warning: string) => void,
  onRound: (end: RoundEnd) => void = () => {},
): Planner {
  return new JobPlanner(spec, plan, pools, warn, onRound).plan();
}

class JobPlanner {
  readonly #spec: JobSpec;
  readonly #plan: Plan;
  readonly #warn: (warning: string) => void;
  readonly #onRound: (end: RoundEnd) => void;
  readonly #pools: Pools;
  /** Those that run. Under `--until`, they end with that step or its loop. */
  readonly #steps: Step[];
  /** The step whose result is the output. */
  readonly #final: Step;
  readonly #planners = new Map<Step, StepPlanner>();
  /** Those for which a Python module has no class. Their images need no Python. */
  readonly #codeless = new Set<Step>();
  /** By the place of their step. */
  readonly #latest = new Map<number, StepOutcome>();
  #listedColumns: StepRun["listedColumns"];

  constructor(
    spec: JobSpec,
    plan: Plan,
    pools: Pools,
    warn: (warning: string) => void,
    onRound: (end: RoundEnd) => void,
  ) {
    const all = stepsOf(spec);
    this.#spec = spec;
    this.#plan = plan;
    this.#warn = warn;
    this.#onRound = onRound;
    this.#pools = pools;
    this.#final = present(all.at(plan.until ?? -1), "the job's last step");
    this.#steps = all.slice(0, (this.#final.loop?.last ?? this.#final.index) + 1);
  }

  *plan(): Planner {
    for (const warning of this.#plan.warnings) this.#warn(warning);
    yield* this.#checkCode();
    this.#listedColumns = yield* findListedColumns(
      this.#bareRunOf(present(this.#steps[0], "the first step"), 0),
    );
    for (const step of this.#steps) {
      if (!step.loop) yield* this.#runStep(step, 0);
      else if (step.index === step.loop.first) yield* this.#runLoop(step.loop);
    }
    if (this.#final.loop) yield* this.#writeResult();
  }

  *#checkCode(): Planner {
    const runs = this.#steps.map((step) => this.#bareRunOf(step, 0));
    const found = yield* findFunctions(runs);
    const formats = formatsOf(this.#spec, this.#plan);
    for (const warning of unusedExports(this.#spec, this.#plan)) this.#warn(warning);
    for (const run of runs) {
      const { step } = run;
      const names = found.get(step) ?? [];
      const functions = MODULE_FUNCTIONS.filter((name) => names.includes(name));
      if (found.get(step) === null) this.#codeless.add(step);
      for (const warning of unusedFields(step.name, names, isPython(run))) this.#warn(warning);
      for (const warning of checkCode(this.#spec, step, functions, formats)) this.#warn(warning);
      this.#planners.set(step, new StepPlanner(functions));
    }
  }

  *#runLoop(loop: Loop): Planner {
    const body = this.#steps.slice(loop.first, loop.last + 1);
    const name = present(body.at(-1), "a loop's last step").name;
    for (let round = 0; ; round++) {
      const counters: StepOutcome["counters"] = [];
      for (const step of body) counters.push(...(yield* this.#runStep(step, round)).counters);
      const { while: counter, above, maxRounds } = loop;
      if (counter !== undefined)
        this.#onRound({
          loop: { step: name, counter, above, maxRounds },
          round,
          total: totalOf(counter, counters),
        });
      const { goesOn, warning } = verdictOn({ ...loop, name }, round, counters);
      if (warning) this.#warn(warning);
      if (!goesOn) return;
    }
  }

  *#runStep(step: Step, round: number): Planner<StepOutcome> {
    const from = sourcesInRound(step.from, step.loop, round);
    const broadcast = sourcesInRound(step.broadcast, step.loop, round);
    const { inputFormat, outputFormat } = formatsOf(this.#spec, this.#plan);
    const readsInput = [...from, ...broadcast].some(({ kind }) => kind === "input");
    const writesOutput = step === this.#final && !step.loop;
    const run: StepRun = {
      ...this.#bareRunOf(step, round),
      feeds: from.map((source) => this.#feedOf(source)),
      broadcasts: broadcast.map((source) => this.#broadcastOf(source)),
      code: {
        ...(!this.#codeless.has(step) && functionsOf(this.#spec, this.#plan, step)),
        inputFormat: readsInput ? inputFormat : undefined,
        outputFormat: writesOutput ? outputFormat : undefined,
      },
      writesOutput,
      keeps: this.#stillRead(step, round).map((index) => this.#resultOf(index).stage),
    };
    const outcome = yield* present(this.#planners.get(step), "a step's planner").plan(run);
    this.#latest.set(step.index, outcome);
    return outcome;
  }

  /** Only after its last round is it known which of a loop's results is the output, so that one is copied there. */
  *#writeResult(): Planner {
    const last = present(this.#steps.at(-1), "the job's last step");
    const { resources, podTemplate, tasksPerPod, maxAttempts, speculative, progressTimeoutSeconds } =
      last.map;
    const map = { resources, podTemplate, tasksPerPod, maxAttempts, speculative, progressTimeoutSeconds };
    const step: Step = { ...last, map, reduce: {}, sort: undefined, streaming: undefined, loop: undefined };
    const code = { outputFormat: formatsOf(this.#spec, this.#plan).outputFormat };
    const run = { ...this.#bareRunOf(step, 0), code, writesOutput: true };
    const tasks = [
      ...partTasks(this.#resultOf(this.#final.index), this.#final.name, Number.POSITIVE_INFINITY),
    ];
    yield groupOf(run, [stageOf(run, "output", "parts", tasks)]);
  }

  /** A run that reads nothing, and has no code. */
  #bareRunOf(step: Step, round: number): StepRun {
    const countersOf = (index: number): StepOutcome["counters"] => this.#latest.get(index)?.counters ?? [];
    return {
      spec: this.#spec,
      plan: this.#plan,
      step,
      round,
      pools: present(this.#pools[step.index], "a step's pools"),
      feeds: [],
      broadcasts: [],
      code: {},
      listedColumns: this.#listedColumns,
      counters: (this.#spec.steps ?? [step]).map(({ name }, index) => [name, countersOf(index)]),
      writesOutput: false,
      keeps: [],
      stepsDone: step.loop?.first ?? step.index,
      warn: this.#warn,
    };
  }

  /** The steps whose latest results this run or a later one may read. */
  #stillRead(current: Step, round: number): number[] {
    const { loop, index: place } = current;
    const readBy = (step: Step, inRound: number): number[] =>
      sourcesInRound([...step.from, ...step.broadcast], step.loop, inRound)
        .filter(({ kind }) => kind === "step")
        .map(({ index }) => index);
    const fromNowOn = this.#steps
      .slice(place)
      .flatMap((step) => readBy(step, step.loop === loop ? round : 0));
    const inNextRound = this.#steps
      .filter((step) => loop && step.loop === loop)
      .flatMap((step) => readBy(step, 1));
    const beforeLoop = inNextRound.filter((index) => loop && index < loop.first);
    // Of the steps that are yet to run in this round, only the loop's last has a result that is still read.
    const isLatest = (index: number): boolean => index < place || (index === loop?.last && round > 0);
    return [...new Set([...fromNowOn, ...beforeLoop, this.#final.index])].filter(isLatest);
  }

  #feedOf({ kind, index, name }: Source): Feed {
    return kind === "input" ? { input: index } : { result: this.#resultOf(index), name };
  }

  #broadcastOf({ kind, index, name: given }: Source): BroadcastSpec {
    const plan = this.#plan;
    const name = present(given, "the name of a broadcast");
    if (kind === "input") {
      const hasOwnFormat = formatsOf(this.#spec, plan).inputFormat !== undefined;
      const files = filesOf(plan, [index]).filter((file) => hasOwnFormat || mayHoldRecord(plan, file));
      if (files.length <= LIMITS.broadcastParts)
        return { name, input: index, ranges: files.map((file) => wholeFile(plan, file)) };
      const message = `The broadcast ${name} has more than ${LIMITS.broadcastParts} files. Pass it through a step with reducers, and broadcast that.`;
      throw new JobError("LimitExceeded", message);
    }
    const { stage, partBytes } = this.#resultOf(index);
    if (partBytes.length <= LIMITS.broadcastParts) return { name, stage };
    const message = `The broadcast ${name} has more than ${LIMITS.broadcastParts} parts. Give its step reducers, with reduce.tasks.`;
    throw new JobError("LimitExceeded", message);
  }

  #resultOf(step: number): StepResult {
    return present(this.#latest.get(step), `the result of step ${step}`).result;
  }
}
