import { setTimeout as sleep } from "node:timers/promises";
import { Router } from "express";
import { failureOf, messageOf } from "../api/job-error.ts";
import { createLogger, type Logger } from "../api/log.ts";
import { type PodEnvironment, takePodEnvironment, untilStopped } from "../api/pod-environment.ts";
import {
  CONTROL_TIMEOUT_MS,
  type JobState,
  type Report,
  type ReportReply,
  reportPath,
  reportReplySchema,
  type View,
} from "../api/protocol/control.ts";
import { HEARTBEAT_PATH, heartbeatSchema } from "../api/protocol/heartbeat.ts";
import { specSchema } from "../api/spec.ts";
import { call } from "../api/transport/client.ts";
import { LongPoll } from "../api/transport/long-poll.ts";
import { authorize, listen, parseBody, readJson } from "../api/transport/server.ts";
import { workerTokenOf } from "../api/transport/tokens.ts";
import { validate } from "../api/validation.ts";
import type { storageResolver } from "../storage/resolve.ts";
import { JobRun } from "./job-run.ts";

/** How long an AppMaster that is told to stop listens for whether its job is over. */
const LAST_WORD_MS = 1500;
const QUIET_FAILURES = 3;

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
  await appMaster.stop(dismissal);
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
  #dismiss = (_dismissal: Dismissal): void => {};

  constructor(environment: PodEnvironment, makeResolver: typeof storageResolver, log: Logger) {
    this.#environment = environment;
    this.#makeResolver = makeResolver;
    this.#log = log;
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
    await this.#run?.stop(dismissal === "over");
  }

  #sendReport(): Promise<ReportReply> {
    const { controlUrl, jobUid, token, epoch, podUid } = this.#environment;
    const state = this.#refusal ?? this.#run?.state ?? { stage: "planning" };
    const body: Report = { epoch, podUid, seq: ++this.#seq, url: this.#url, revision: this.#revision, state };
    return call(reportReplySchema, {
      url: controlUrl + reportPath(jobUid),
      token,
      body,
      timeoutMs: CONTROL_TIMEOUT_MS,
    });
  }

  #hear(reply: ReportReply): void {
    if (reply.standing === "current") {
      this.#revision = reply.revision;
      if (this.#run) this.#run.onView(reply.view);
      else if (!this.#refusal) this.#begin(reply.spec, reply.view);
    } else if (reply.standing !== "pending") {
      this.#poll.stop();
      this.#dismiss(reply.standing);
    }
  }

  #begin(givenSpec: unknown, view: View): void {
    const { jobUid, epoch } = this.#environment;
    try {
      const spec = validate(specSchema, givenSpec, ["spec"]);
      const onNews = (): void => this.#poll.poke();
      this.#run = new JobRun({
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
