/** The package's one function. api/module.ts declares and describes it. */
import type { runInMemory as declared, InMemoryResult } from "../../api/module.ts";
import { type Loop, type Source, sourcesInRound } from "../../api/spec/dataflow.ts";
import { present } from "../../platform/assert.ts";
import { type InputEntry, inputEntriesOf } from "./inputs.ts";
import { type RunnableStep, runnableSteps } from "./runnable-steps.ts";
import { type Dataset, runStep, type StepResult } from "./step.ts";

type Counters = InMemoryResult["counters"];

export const runInMemory: typeof declared = async (module, input, options = {}) => {
  const inputs = inputEntriesOf(input, options);
  const job = new InMemoryJob(inputs, runnableSteps(module, inputs, options));
  return job.run();
};

class InMemoryJob {
  readonly #inputs: readonly InputEntry[];
  readonly #steps: readonly RunnableStep[];
  /** Of each step's latest run, by the step's place. */
  readonly #results: StepResult[] = [];
  #totals: Counters = {};

  constructor(inputs: readonly InputEntry[], steps: readonly RunnableStep[]) {
    this.#inputs = inputs;
    this.#steps = steps;
  }

  async run(): Promise<InMemoryResult> {
    for (const step of this.#steps) {
      if (!step.loop) await this.#runStep(step, 0);
      else if (step.loop.last === step.index) await this.#runLoop(step.loop);
    }
    const result: InMemoryResult = { output: [], rows: [], counters: this.#totals };
    for (const record of present(this.#results.at(-1), "the last step's result").records) {
      if ("row" in record) result.rows.push(record);
      else result.output.push(record.value === undefined ? [record.key] : [record.key, record.value]);
    }
    return result;
  }

  async #runLoop(loop: Loop): Promise<void> {
    const body = this.#steps.slice(loop.first, loop.last + 1);
    for (let round = 0; round < loop.maxRounds; round++) {
      for (const step of body) await this.#runStep(step, round);
      if (loop.while !== undefined && this.#sumOver(body, loop.while) <= loop.above) return;
    }
  }

  #sumOver(steps: readonly RunnableStep[], counter: string): number {
    const rows = steps.flatMap((step) => this.#userCountersOf(step));
    return rows.filter(([name]) => name === counter).reduce((sum, [, value]) => sum + value, 0);
  }

  async #runStep(step: RunnableStep, round: number): Promise<void> {
    const datasetsOf = (sources: readonly Source[]): Dataset[] =>
      sourcesInRound(sources, step.loop, round).map((source) => this.#datasetOf(source));
    const counters = this.#steps.map((each) => [each.name, Object.fromEntries(this.#userCountersOf(each))]);
    const result = await runStep(step, {
      round,
      from: datasetsOf(step.from),
      broadcast: datasetsOf(step.broadcast),
      counters: Object.fromEntries(counters),
    });
    this.#results[step.index] = result;
    for (const [group, name, value] of result.counters) this.#totals = plus(this.#totals, group, name, value);
  }

  #datasetOf({ kind, index, name }: Source): Dataset {
    if (kind === "input") return { kind, name, files: present(this.#inputs[index], "an input").files };
    return { kind, name, records: present(this.#results[index], "an earlier step's result").records };
  }

  /** A step that has not run has none. */
  #userCountersOf({ index }: RunnableStep): [name: string, value: number][] {
    const rows = this.#results[index]?.counters ?? [];
    return rows.filter(([group]) => group === "user").map(([, name, value]) => [name, value]);
  }
}

/** Only own properties count, since a counter may have a name such as `constructor`. */
function plus(totals: Counters, group: string, name: string, amount: number): Counters {
  const values = Object.hasOwn(totals, group) ? totals[group] : undefined;
  const before = values && Object.hasOwn(values, name) ? Number(values[name]) : 0;
  return { ...totals, [group]: { ...values, [name]: before + amount } };
}
