import { type FailureReason, JobError } from "../api/job-error.ts";
import type { JobSpec } from "../api/spec.ts";
import type { JobState } from "../platform/protocol/control.ts";
import type { Survey } from "../platform/protocol/survey.ts";
import type { Handover } from "./core/events.ts";
import type { Chronicle } from "./core/history.ts";
import { JobMachine } from "./core/machine.ts";
import type { Dispatcher, Round } from "./dispatcher.ts";
import { policyOf } from "./planning/plan.ts";
import type { SurveyOrder } from "./planning/surveys.ts";

const DOING: Record<Survey["kind"], string> = {
  splits: "asking the module's inputFormat for its splits",
  quotes: "following the quotes of the CSV files that are split",
  keys: "sampling the map's keys for sort.total",
};

export interface SurveyorSetup {
  spec: JobSpec;
  epoch: number;
  dispatcher: Dispatcher;
  onNews(): void;
  onNote(message: string): void;
}

/** Runs surveys on the job's workers, with the job's own rules for faults. A successor starts them afresh. */
export class Surveyor {
  readonly #setup: SurveyorSetup;
  #latest: { machine: JobMachine; kind: Survey["kind"] } | undefined;
  #rounds = 0;
  #cancel = (_reason: Error): void => {};
  #cancelled: Error | undefined;

  constructor(setup: SurveyorSetup) {
    this.#setup = setup;
  }

  /** It stands until the next round begins, so that the job keeps its pods. */
  get state(): JobState | undefined {
    if (!this.#latest) return undefined;
    const { machine, kind } = this.#latest;
    return { ...machine.state, progress: undefined, doing: `The workers are ${DOING[kind]}.` };
  }

  get chronicle(): Chronicle | undefined {
    return this.#latest?.machine.chronicle;
  }

  get handover(): Handover | undefined {
    return this.#latest?.machine.handover;
  }

  /** Resolves to each task's finding. */
  async run({ survey, config, tasks }: SurveyOrder): Promise<(string | undefined)[]> {
    if (this.#cancelled) throw this.#cancelled;
    const { spec, epoch, dispatcher, onNews, onNote } = this.#setup;
    const name = `${survey.kind}${++this.#rounds}`;
    const planId = `${config.planId}-${name}`;
    const { policy, maxFailedTasks } = policyOf(spec, tasks.length);
    const machine = new JobMachine({
      epoch,
      planId,
      splitBytes: tasks.map(({ pieces }) => pieces.reduce((sum, { start, end }) => sum + end - start, 1)),
      reducers: 0,
      policy,
      // A sample can do without some of its tasks.
      maxFailedTasks: survey.kind === "keys" && maxFailedTasks > 0 ? tasks.length : 0,
      warnings: [],
      attemptPrefix: `${name}-`,
      handover: this.handover,
    });
    this.#latest = { machine, kind: survey.kind };
    const ended = new Promise<void>((resolve, reject) => {
      this.#cancel = reject;
      const perform: Round["perform"] = (effect) => {
        if (effect.type === "report") onNews();
        if (effect.type === "note") onNote(effect.message);
        if (effect.type === "seal") resolve();
        if (effect.type !== "fail") return;
        const { reason, message } = effect.failure;
        reject(new JobError(reason as FailureReason, `While ${DOING[survey.kind]}: ${message}`));
      };
      dispatcher.begin({
        machine,
        config: { ...config, planId, survey, maps: tasks.length },
        assign: (attempt) => ({
          attempt,
          pieces: [],
          ...tasks[attempt.index],
          stagingPath: "",
          badRecordsPath: "",
        }),
        perform,
      });
    });
    await ended.finally(() => dispatcher.endRound());
    return machine.findings;
  }

  cancel(reason: Error): void {
    this.#cancelled = reason;
    this.#cancel(reason);
  }
}
