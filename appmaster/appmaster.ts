import { failureOf, type JobFailure, messageOf } from "../api/job-error.ts";
import { checkpointPlaceOf } from "../api/spec/checkpoint.ts";
import { specSchema } from "../api/spec.ts";
import { validate } from "../api/validation.ts";
import type { Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Owner } from "../platform/owner.ts";
import type { PodEnvironment } from "../platform/pod-environment.ts";
import {
  CONTROL_TIMEOUT_MS,
  type JobState,
  type Update,
  type UpdateReply,
  updatePath,
  updateReplySchema,
  type View,
} from "../platform/protocol/control.ts";
import type { Heartbeat, HeartbeatReply } from "../platform/protocol/heartbeat.ts";
import { shortenReport } from "../platform/report/shorten.ts";
import { podSurroundingsSchema } from "../platform/surroundings.ts";
import type { Transport } from "../platform/transport/client.ts";
import { LongPoll } from "../platform/transport/long-poll.ts";
import type { storageResolver } from "../storage/resolve.ts";
import type { Pace } from "./core/events.ts";
import { JobRun } from "./job-run.ts";
import { type MemoryUse, withMemoryWarning } from "./memory.ts";

const QUIET_FAILURES = 3;
/** A large job's report takes long to make, and may take only this share of the time. */
const HISTORY_TIME_SHARE = 0.02;

export type Dismissal = "over" | "superseded";

export interface AppMasterSetup {
  environment: Pick<
    PodEnvironment,
    | "controlUrl"
    | "jobName"
    | "jobUid"
    | "token"
    | "epoch"
    | "podUid"
    | "until"
    | "sampleRecords"
    | "chartSurroundings"
  >;
  owner?: Owner | undefined;
  clock: Clock;
  transport: Transport;
  makeResolver: typeof storageResolver;
  memoryUse?(): MemoryUse;
  log: Log;
  /** `historyMs` is the least time between two short reports to the operator. */
  pace: Pace & { historyMs: number };
}

/** Runs its job until the operator says that the job is over, or no longer its. */
export class AppMaster {
  readonly #setup: AppMasterSetup;
  readonly #poll: LongPoll<UpdateReply>;
  #url = "";
  #seq = 0;
  #revision: string | undefined;
  #run: JobRun | undefined;
  #refusal: JobState | undefined;
  #historyDueAtMs: number;
  /** Why the operator ended the job. */
  #verdict: JobFailure | undefined;
  #dismiss = (_dismissal: Dismissal): void => {};

  constructor(setup: AppMasterSetup) {
    const { clock, log, pace } = setup;
    this.#setup = setup;
    this.#historyDueAtMs = clock.elapsed() + pace.historyMs;
    this.#poll = new LongPoll(clock, {
      send: () => this.#sendUpdate(),
      onReply: (reply) => this.#hear(reply),
      onError: (error, failures) => {
        if (failures === QUIET_FAILURES) log.warn({ cause: messageOf(error) }, "cannot reach the operator");
      },
    });
  }

  /** `url` is where its workers reach it. */
  serve(url: string): Promise<Dismissal> {
    this.#url = url;
    return new Promise((resolve) => {
      this.#dismiss = resolve;
      this.#poll.poke();
    });
  }

  onHeartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    return this.#run?.onHeartbeat(heartbeat) ?? Promise.resolve({});
  }

  async stop(dismissal: Dismissal): Promise<void> {
    this.#poll.stop();
    // A storage that failed the job may fail here too. That must not keep the process alive.
    await this.#run?.stop(dismissal === "over", this.#verdict).catch((error: unknown) => {
      this.#setup.log.warn({ cause: messageOf(error) }, "cannot remove the job's staging");
    });
  }

  #sendUpdate(): Promise<UpdateReply> {
    const { controlUrl, jobUid, token, epoch, podUid } = this.#setup.environment;
    const state = this.#refusal ?? this.#run?.state ?? { stage: "planning" };
    const memory = this.#setup.memoryUse?.();
    const body: Update = {
      epoch,
      podUid,
      seq: ++this.#seq,
      url: this.#url,
      revision: this.#revision,
      state: memory ? withMemoryWarning(state, memory) : state,
      history: this.#history(state),
    };
    const url = controlUrl + updatePath(jobUid);
    return this.#setup.transport(updateReplySchema, { url, token, body, timeoutMs: CONTROL_TIMEOUT_MS });
  }

  #history({ stage }: JobState): string | undefined {
    const { clock, pace } = this.#setup;
    const fromMs = clock.elapsed();
    const hasEnded = stage === "succeeded" || stage === "failed";
    const isDue = hasEnded || (stage === "running" && fromMs >= this.#historyDueAtMs);
    const report = isDue ? this.#run?.report : undefined;
    if (!report) return undefined;
    const text = JSON.stringify(shortenReport(report));
    this.#historyDueAtMs = fromMs + Math.max(pace.historyMs, (clock.elapsed() - fromMs) / HISTORY_TIME_SHARE);
    return text;
  }

  #hear(reply: UpdateReply): void {
    if (reply.standing === "current") {
      this.#revision = reply.revision;
      if (this.#run) this.#run.onView(reply.view);
      else if (!this.#refusal) this.#begin(reply.spec, reply.view);
    } else if (reply.standing !== "pending") {
      this.#poll.stop();
      this.#verdict = reply.failure;
      this.#dismiss(reply.standing);
    }
  }

  #begin(givenSpec: unknown, view: View): void {
    const { environment, clock, makeResolver, log, pace } = this.#setup;
    const { jobName, jobUid, epoch, until, sampleRecords, chartSurroundings } = environment;
    try {
      const spec = validate(specSchema, givenSpec, ["spec"]);
      const storageFor = makeResolver(spec.input, spec.output, checkpointPlaceOf(spec));
      const onNews = (): void => this.#poll.poke();
      this.#run = new JobRun({
        jobName,
        jobUid,
        epoch,
        until,
        sampleRecords,
        chart:
          chartSurroundings === undefined
            ? undefined
            : podSurroundingsSchema.parse(JSON.parse(chartSurroundings)),
        owner: this.#setup.owner,
        spec,
        view,
        storageFor,
        clock,
        pace,
        log,
        onNews,
      });
      this.#run.start();
    } catch (error) {
      this.#refusal = { stage: "failed", failure: failureOf(error) };
    }
  }
}
