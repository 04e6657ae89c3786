import { setTimeout as sleep } from "node:timers/promises";
import { Router } from "express";
import { failureOf, type JobFailure, messageOf } from "../api/job-error.ts";
import { specSchema } from "../api/spec.ts";
import { validate } from "../api/validation.ts";
import { createLogger, type Logger } from "../platform/log.ts";
import { type PodEnvironment, takePodEnvironment, untilStopped } from "../platform/pod-environment.ts";
import {
  CONTROL_TIMEOUT_MS,
  type JobState,
  type Report,
  type ReportReply,
  reportPath,
  reportReplySchema,
  type View,
} from "../platform/protocol/control.ts";
import { HEARTBEAT_PATH, heartbeatSchema } from "../platform/protocol/heartbeat.ts";
import { shortenReport } from "../platform/report/shorten.ts";
import { call } from "../platform/transport/client.ts";
import { LongPoll } from "../platform/transport/long-poll.ts";
import { authorize, listen, parseBody, readJson } from "../platform/transport/server.ts";
import { workerTokenOf } from "../platform/transport/tokens.ts";
import type { storageResolver } from "../storage/resolve.ts";
import { JobRun } from "./job-run.ts";

/** How long an AppMaster that is told to stop listens for whether its job is over. */
const LAST_WORD_MS = 1500;
const QUIET_FAILURES = 3;
/** On a cluster, each short report is a write to the API server, so a quick job sends only its last. */
const HISTORY_MS = { local: 500, cluster: 3000 };
/** A large job's report takes long to make, and may take only this share of the time. */
const HISTORY_TIME_SHARE = 0.02;

type Dismissal = "over" | "superseded";

/** An AppMaster pod's process: it runs its job until the operator says that the job is over, or no longer its. */
export async function runAppMaster(makeResolver: typeof storageResolver): Promise<void> {
  const environment = takePodEnvironment();
  const stopped = untilStopped(environment).then((how): Dismissal | Promise<Dismissal> => {
    return how === "orphaned" ? "over" : sleep(LAST_WORD_MS, "superseded" as const);
  });
  const log = createLogger({ job: environment.jobName, pod: environment.slot });
  const appMaster = new AppMaster(environment, makeResolver, log);
  const dismissal = await Promise.race([appMaster.serve(), stopped]);
  log.info({ dismissal }, "stopping");
  // A storage that failed the job may fail here too. That must not keep the process alive.
  await appMaster
    .stop(dismissal)
    .catch((error: unknown) => log.warn({ cause: messageOf(error) }, "cannot remove the job's staging"));
}

class AppMaster {
  readonly #environment: PodEnvironment;
  readonly #makeResolver: typeof storageResolver;
  readonly #log: Logger;
  readonly #poll: LongPoll<ReportReply>;
  #url = "";
  #seq = 0;
  #revision: string | undefined;
  #run: JobRun | undefined;
  #refusal: JobState | undefined;
  #historyDueAtMs: number;
  /** Why the operator ended the job. */
  #verdict: JobFailure | undefined;
  #dismiss = (_dismissal: Dismissal): void => {};

  constructor(environment: PodEnvironment, makeResolver: typeof storageResolver, log: Logger) {
    this.#environment = environment;
    this.#makeResolver = makeResolver;
    this.#log = log;
    this.#historyDueAtMs = performance.now() + this.#historyMs;
    this.#poll = new LongPoll({
      send: () => this.#sendReport(),
      onReply: (reply) => this.#hear(reply),
      onError: (error, failures) => {
        if (failures === QUIET_FAILURES) log.warn({ cause: messageOf(error) }, "cannot reach the operator");
      },
    });
  }

  async serve(): Promise<Dismissal> {
    const { token, port, host } = this.#environment;
    const checkToken = authorize(() => workerTokenOf(token));
    const routes = Router().post(HEARTBEAT_PATH, checkToken, readJson, async (request, response) => {
      response.json((await this.#run?.onHeartbeat(parseBody(heartbeatSchema, request))) ?? {});
    });
    this.#url = (await listen(routes, port, host)).url;
    return new Promise((resolve) => {
      this.#dismiss = resolve;
      this.#poll.poke();
    });
  }

  async stop(dismissal: Dismissal): Promise<void> {
    this.#poll.stop();
    await this.#run?.stop(dismissal === "over", this.#verdict);
  }

  #sendReport(): Promise<ReportReply> {
    const { controlUrl, jobUid, token, epoch, podUid } = this.#environment;
    const state = this.#refusal ?? this.#run?.state ?? { stage: "planning" };
    const body: Report = {
      epoch,
      podUid,
      seq: ++this.#seq,
      url: this.#url,
      revision: this.#revision,
      state,
      history: this.#history(state),
    };
    return call(reportReplySchema, {
      url: controlUrl + reportPath(jobUid),
      token,
      body,
      timeoutMs: CONTROL_TIMEOUT_MS,
    });
  }

  get #historyMs(): number {
    return HISTORY_MS[this.#environment.launcher === "local" ? "local" : "cluster"];
  }

  #history({ stage }: JobState): string | undefined {
    const fromMs = performance.now();
    const isDue =
      stage === "running" ? fromMs >= this.#historyDueAtMs : stage === "succeeded" || stage === "failed";
    const report = isDue ? this.#run?.report : undefined;
    if (!report) return undefined;
    const text = JSON.stringify(shortenReport(report));
    this.#historyDueAtMs =
      fromMs + Math.max(this.#historyMs, (performance.now() - fromMs) / HISTORY_TIME_SHARE);
    return text;
  }

  #hear(reply: ReportReply): void {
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
    const { jobName, jobUid, epoch } = this.#environment;
    try {
      const spec = validate(specSchema, givenSpec, ["spec"]);
      const onNews = (): void => this.#poll.poke();
      this.#run = new JobRun({
        jobName,
        jobUid,
        epoch,
        spec,
        view,
        storageFor: this.#makeResolver(spec.input, spec.output),
        log: this.#log,
        onNews,
      });
      this.#run.start();
    } catch (error) {
      this.#refusal = { stage: "failed", failure: failureOf(error) };
    }
  }
}
