import { messageOf } from "../../api/job-error.ts";
import { createLogger, type Logger } from "../../platform/log.ts";
import { type PodEnvironment, takePodEnvironment, untilStopped } from "../../platform/pod-environment.ts";
import { CONTROL_TIMEOUT_MS, locatePath, locateReplySchema } from "../../platform/protocol/control.ts";
import {
  HEARTBEAT_PATH,
  type HeartbeatReply,
  heartbeatReplySchema,
  MAX_HOLD_MS,
} from "../../platform/protocol/heartbeat.ts";
import type { JobConfig } from "../../platform/protocol/task.ts";
import { call } from "../../platform/transport/client.ts";
import { LongPoll } from "../../platform/transport/long-poll.ts";
import { listen } from "../../platform/transport/server.ts";
import { type ServedOutput, shuffleRoutes } from "../shuffle/server.ts";
import { Runner } from "./runner.ts";
import { Session } from "./session.ts";

const HEARTBEAT_TIMEOUT_MS = MAX_HOLD_MS + 3000;
const QUIET_FAILURES = 3;

/** A worker pod's first process. It runs no user code, so it keeps serving map outputs whatever a task does. */
export async function runWorker(): Promise<void> {
  const environment = takePodEnvironment();
  const stopped = untilStopped(environment);
  const log = createLogger({ job: environment.jobName, pod: environment.slot });
  const outputs = new Map<string, ServedOutput>();
  const server = await listen(shuffleRoutes(environment.token, outputs), environment.port, environment.host);
  const supervisor = new Supervisor(environment, server.url, outputs, log);
  supervisor.start();
  await stopped;
  await supervisor.stop();
}

class Supervisor {
  readonly #environment: PodEnvironment;
  readonly #outputs: Map<string, ServedOutput>;
  readonly #session: Session;
  readonly #runner: Runner;
  readonly #poll: LongPoll<HeartbeatReply>;
  #appMasterUrl: string | undefined;
  #locating: Promise<void> | undefined;
  #config: JobConfig | undefined;

  constructor(environment: PodEnvironment, url: string, outputs: Map<string, ServedOutput>, log: Logger) {
    const { slot, podUid, node, scratch, token } = environment;
    this.#environment = environment;
    this.#outputs = outputs;
    this.#session = new Session({ slot, podUid, node, url });
    this.#runner = new Runner(
      { scratch, token, outputs, log },
      {
        onProgress: (fraction) => this.#session.update({ fraction }),
        onShuffle: (shuffle) => {
          this.#session.update({ shuffle });
          if (shuffle) this.#poll.poke();
        },
        onOutcome: (outcome) => {
          this.#session.finish(outcome);
          this.#poll.poke();
        },
      },
    );
    this.#poll = new LongPoll({
      send: () => this.#sendHeartbeat(),
      onReply: (reply) => this.#obey(reply),
      onError: (error, failures) => {
        if (failures === QUIET_FAILURES) log.warn({ cause: messageOf(error) }, "cannot reach the AppMaster");
        void this.#locate();
      },
    });
  }

  start(): void {
    this.#poll.poke();
  }

  stop(): Promise<void> {
    this.#poll.stop();
    return this.#runner.close();
  }

  async #sendHeartbeat(): Promise<HeartbeatReply> {
    if (!this.#appMasterUrl) await this.#locate();
    if (!this.#appMasterUrl) throw new Error("the job has no AppMaster yet");
    const reply = await call(heartbeatReplySchema, {
      url: this.#appMasterUrl + HEARTBEAT_PATH,
      token: this.#environment.token,
      body: this.#session.heartbeat(),
      timeoutMs: HEARTBEAT_TIMEOUT_MS,
    });
    if (!reply.orders) throw new Error("the AppMaster has no orders for this worker");
    return reply;
  }

  #obey({ orders, assignment, config }: HeartbeatReply): void {
    const steps = orders && this.#session.obey(orders);
    if (!steps) return;
    if (orders.unattended) void this.#locate();
    this.#config = config ?? this.#config;
    if (steps.kill) this.#runner.kill();
    if (steps.reset) this.#outputs.clear();
    if (steps.start) {
      if (!assignment || !this.#config)
        throw new Error(`the AppMaster ordered ${steps.start.id} without its work`);
      this.#runner.start(this.#config, assignment);
    }
    this.#runner.announce(steps.catalog);
  }

  /** Asks the operator where the AppMaster is. If it does not answer, the last known one stays. */
  #locate(): Promise<void> {
    const { controlUrl, jobUid, token } = this.#environment;
    const request = { url: controlUrl + locatePath(jobUid), token, body: {}, timeoutMs: CONTROL_TIMEOUT_MS };
    this.#locating ??= call(locateReplySchema, request)
      .catch(() => ({ appMaster: undefined }))
      .then(({ appMaster }) => {
        this.#locating = undefined;
        if (!appMaster || !this.#session.follow(appMaster.epoch)) return;
        const hasMoved = this.#appMasterUrl !== undefined && this.#appMasterUrl !== appMaster.url;
        this.#appMasterUrl = appMaster.url;
        if (hasMoved) this.#poll.poke();
      });
    return this.#locating;
  }
}
