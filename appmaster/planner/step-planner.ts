/** From one run of a step to its stages: first those that planning needs, and then its maps and reducers. */
import { defaultReducers, steadied } from "../../api/defaults.ts";
import { tooManyMaps } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { keysAnswerSchema } from "../../platform/protocol/questions.ts";
import { stageId } from "../../platform/task-names.ts";
import type { GroupSummary, Planner, TaskSpec } from "../core/stage-spec.ts";
import { chooseCuts } from "./cut-points.ts";
import { splitBytesOf } from "./cutting.ts";
import { filesOf, fixedTasksOf, planInputTasks, type Stretch } from "./input-tasks.ts";
import { fileAt } from "./plan.ts";
import { planSample } from "./sample.ts";
import { sliceCount } from "./splits.ts";
import { ask, type Feed, groupOf, type StepResult, type StepRun, stageOf } from "./step-run.ts";

const REDUCER: TaskSpec = { sizeBytes: 1 };

export interface StepOutcome {
  result: StepResult;
  counters: GroupSummary["counters"];
}

/** Plans the runs of one step. It remembers how the step's inputs are cut, since every round reads the same. */
export class StepPlanner {
  readonly #inputTasks = new Map<string, TaskSpec[][]>();
  readonly #hasCombine: boolean;

  constructor(functions: readonly string[]) {
    this.#hasCombine = functions.includes("combine");
  }

  *plan(run: StepRun): Planner<StepOutcome> {
    const {
      step,
      plan: { fixed },
    } = run;
    const exactBytes = run.feeds.reduce((sum, feed) => sum + bytesOf(run, feed), 0);
    const inputBytes = run.plan.keyed ? steadied(exactBytes) : exactBytes;
    const tasks = fixed ? fixedTasksOf(fixed) : yield* this.#mapTasks(run, splitBytesOf(step, inputBytes));
    const reducers = fixed?.reducers ?? step.reduce.tasks ?? usualReducers(run, inputBytes);
    const cuts = fixed ? fixed.cuts : yield* this.#cuts(run, tasks, reducers);

    const output = run.writesOutput ? "parts" : "records";
    const maps = stageOf(run, "map", reducers === 0 ? output : "shuffle", tasks);
    const last =
      reducers === 0 ? maps : stageOf(run, "reduce", output, new Array<TaskSpec>(reducers).fill(REDUCER));
    const { counters, partBytes } = yield groupOf(run, last === maps ? [maps] : [maps, last], { cuts });
    return { counters, result: { stage: stageId(last.place), partBytes } };
  }

  *#mapTasks(run: StepRun, splitBytes: number): Planner<TaskSpec[]> {
    const sources = withStretches(run.feeds);
    const stretches = sources.filter((source) => Array.isArray(source));
    const key = JSON.stringify(stretches);
    const ofStretches = this.#inputTasks.get(key) ?? (yield* planInputTasks(run, stretches, splitBytes));
    this.#inputTasks.set(key, ofStretches);
    const tasks: TaskSpec[] = [];
    for (const source of sources) {
      const more = Array.isArray(source)
        ? present(ofStretches[stretches.indexOf(source)], "the tasks of an input")
        : partTasks(source.result, source.name, splitBytes);
      for (const task of more) if (tasks.push(task) > LIMITS.mapTasks) throw tooManyMaps();
    }
    return tasks;
  }

  *#cuts(run: StepRun, maps: readonly TaskSpec[], reducers: number): Planner<string[] | undefined> {
    if (!run.step.sort?.total || reducers <= 1) return undefined;
    const { tasks, keysPerTask } = planSample(run, maps, reducers);
    const answers = yield* ask(run, { kind: "keys", keysPerTask }, tasks, { reducers });
    const samples = answers.map((answer) => keysAnswerSchema.parse(answer));
    return chooseCuts(samples, reducers, this.#hasCombine).map((cut) => cut.toString("base64"));
  }
}

/** A task for each part, so that it can run where the part lies. A large part gets several. */
export function* partTasks(
  { stage, partBytes }: StepResult,
  name: string | undefined,
  splitBytes: number,
): Generator<TaskSpec> {
  for (const [index, sizeBytes] of partBytes.entries()) {
    const slices = sliceCount(sizeBytes, splitBytes);
    for (let slice = 0; slice < slices; slice++)
      yield {
        sizeBytes: Math.max(Math.ceil(sizeBytes / slices), 1),
        part: { stage, index, name, slice, slices },
      };
  }
}

function usualReducers({ plan }: StepRun, inputBytes: number): number {
  if (plan.config.sampleRecords !== undefined) return 1;
  return plan.keyed ? steadied(defaultReducers(inputBytes)) : defaultReducers(inputBytes);
}

function bytesOf({ plan }: StepRun, feed: Feed): number {
  const sizes =
    "result" in feed
      ? feed.result.partBytes
      : filesOf(plan, [feed.input]).map((file) => fileAt(plan, file).sizeBytes);
  return sizes.reduce((sum, sizeBytes) => sum + sizeBytes, 0);
}

function withStretches(feeds: readonly Feed[]): (Stretch | Extract<Feed, { result: StepResult }>)[] {
  const sources: ReturnType<typeof withStretches> = [];
  for (const feed of feeds) {
    const last = sources.at(-1);
    if ("result" in feed) sources.push(feed);
    else if (Array.isArray(last)) last.push(feed.input);
    else sources.push([feed.input]);
  }
  return sources;
}
