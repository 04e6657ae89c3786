import { messageOf } from "../../api/job-error.ts";
import { present } from "../../platform/assert.ts";
import { type Clock, sleep } from "../../platform/clock.ts";
import type { Log } from "../../platform/log.ts";
import type { PodEnvironment } from "../../platform/pod-environment.ts";
import { CONTROL_TIMEOUT_MS, locatePath, locateReplySchema } from "../../platform/protocol/control.ts";
import {
  HEARTBEAT_PATH,
  heartbeatReplySchema,
  MAX_HOLD_MS,
  type Orders,
} from "../../platform/protocol/heartbeat.ts";
import {
  PERMITS_PATH,
  type PermitRequest,
  type Permits,
  permitsSchema,
} from "../../platform/protocol/permits.ts";
import { type Backoff, backoffMs } from "../../platform/retry.ts";
import type { Transport } from "../../platform/transport/client.ts";
import { LongPoll } from "../../platform/transport/long-poll.ts";
import { OutageWaiter } from "../../storage/outage/waiter.ts";
import type { Executor, ExecutorListener } from "./executor.ts";
import { Session } from "./session.ts";
import { Uploader } from "./uploader.ts";

const HEARTBEAT_TIMEOUT_MS = MAX_HOLD_MS + 3000;
const QUIET_FAILURES = 3;
const PERMIT_BACKOFF: Backoff = { firstMs: 100, longestMs: 1000 };
const COPY_BACKOFF: Backoff = { firstMs: 1000, longestMs: 30_000 };

export interface SupervisorSetup {
  environment: Pick<PodEnvironment, "controlUrl" | "jobUid" | "token" | "slot" | "podUid" | "node">;
  /** Where other pods fetch this one's outputs. */
  url: string;
  clock: Clock;
  transport: Transport;
  log: Log;
  makeExecutor(listener: ExecutorListener): Executor;
}

/** Keeps a worker in touch with its AppMaster, and carries out its orders. */
export class Supervisor {
  readonly #setup: SupervisorSetup;
  readonly #session: Session;
  readonly #executor: Executor;
  readonly #uploader: Uploader;
  readonly #poll: LongPoll<Orders>;
  #appMasterUrl: string | undefined;
  #locating: Promise<void> | undefined;
  #isCopying = false;
  #isStopped = false;

  constructor(setup: SupervisorSetup) {
    const { environment, url, clock, log } = setup;
    const { slot: pod, podUid, node } = environment;
    this.#setup = setup;
    this.#session = new Session({ pod, podUid, node, url });
    this.#executor = setup.makeExecutor({
      onChange: (attempt, change) => {
        this.#session.update(attempt, change);
        if (change.trouble) this.#poll.poke();
      },
      onStorageWait: (attempt, wait) => this.#session.noteWait(attempt, wait),
      askPermits: (request, isWanted) => this.#askPermits(request, isWanted),
      onOutcome: (outcome) => {
        const { attempt } = outcome;
        const name = "result" in outcome && !attempt.isRestore ? outcome.result.storedAs : undefined;
        if (name) this.#uploader.add(present(this.#session.job, "the job's settings"), attempt.id, name);
        this.#session.finish(outcome);
        this.#poll.poke();
      },
    });
    this.#uploader = new Uploader({
      executor: this.#executor,
      clock,
      log,
      onWait: (wait) => {
        this.#session.uploadWait = wait;
      },
      onEnd: () => this.#poll.poke(),
    });
    this.#poll = new LongPoll(clock, {
      send: () => this.#sendHeartbeat(),
      onReply: (orders) => this.#obey(orders),
      onError: (error, failures) => {
        if (failures === QUIET_FAILURES) log.warn({ cause: messageOf(error) }, "cannot reach the AppMaster");
        void this.#locate();
      },
    });
  }

  start(): void {
    this.#poll.poke();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#poll.stop();
    await this.#executor.halt();
    await this.#uploader.finish();
    await this.#executor.close();
  }

  async #sendHeartbeat(): Promise<Orders> {
    const { transport, environment } = this.#setup;
    if (!this.#appMasterUrl) await this.#locate();
    if (!this.#appMasterUrl) throw new Error("the job has no AppMaster yet");
    const { orders } = await transport(heartbeatReplySchema, {
      url: this.#appMasterUrl + HEARTBEAT_PATH,
      token: environment.token,
      body: this.#session.heartbeat(this.#uploader.state),
      timeoutMs: HEARTBEAT_TIMEOUT_MS,
    });
    if (!orders) throw new Error("the AppMaster has no orders for this worker");
    return orders;
  }

  /** While there is no AppMaster, nobody counts the job's calls, so none may start. */
  async #askPermits(body: PermitRequest, isWanted: () => boolean): Promise<Permits | undefined> {
    const { transport, environment, clock } = this.#setup;
    for (let failures = 1; isWanted() && !this.#isStopped; failures++) {
      const call = {
        url: this.#appMasterUrl + PERMITS_PATH,
        token: environment.token,
        body,
        timeoutMs: CONTROL_TIMEOUT_MS,
      };
      const permits = await transport(permitsSchema, call).catch(() => undefined);
      if (permits) return permits;
      await sleep(clock, backoffMs(PERMIT_BACKOFF, failures));
    }
    return undefined;
  }

  #obey(orders: Orders): void {
    const actions = this.#session.obey(orders);
    if (!actions) return;
    if (orders.unattended) void this.#locate();
    this.#uploader.setDropping(orders.dropUploads ?? false);
    for (const attempt of actions.kill) this.#executor.kill(attempt);
    for (const attempt of actions.drop) this.#executor.drop(attempt);
    for (const launch of actions.start) this.#executor.start(launch);
    for (const { attempt, outputs } of actions.announce) this.#executor.announce(attempt, outputs);
    if (!this.#isCopying && this.#session.nextCopy) void this.#copyAll();
  }

  /** One at a time, and beside the tasks. A copy that fails costs nothing but its own delay. */
  async #copyAll(): Promise<void> {
    const { clock, log } = this.#setup;
    const session = this.#session;
    const waiter = new OutageWaiter(clock, (wait) => {
      session.copyWait = wait;
    });
    this.#isCopying = true;
    let failures = 0;
    for (let order = session.nextCopy; order && !this.#isStopped; order = session.nextCopy) {
      const { attempt, stem } = order;
      const isWanted = (): boolean => session.wantsCopy(attempt) && !this.#isStopped;
      const copy = (): Promise<void> =>
        this.#executor.copy({ attempt, stem }, present(session.job, "the job's settings"), isWanted);
      try {
        await waiter.outlast({ what: `write ${stem}`, scope: "folder" }, copy);
        session.finishCopy(attempt);
        failures = 0;
      } catch (error) {
        if (!isWanted()) continue;
        log.warn({ attempt, problem: messageOf(error) }, "could not copy a result to the staging");
        await sleep(clock, backoffMs(COPY_BACKOFF, ++failures));
      }
    }
    this.#isCopying = false;
  }

  /** Asks the operator where the AppMaster is. If it does not answer, the last known one stays. */
  #locate(): Promise<void> {
    const { controlUrl, jobUid, token } = this.#setup.environment;
    const request = { url: controlUrl + locatePath(jobUid), token, body: {}, timeoutMs: CONTROL_TIMEOUT_MS };
    this.#locating ??= this.#setup
      .transport(locateReplySchema, request)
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
