import type { View } from "../platform/protocol/control.ts";
import type { Heartbeat, HeartbeatReply, Orders } from "../platform/protocol/heartbeat.ts";
import type { Assignment, AttemptRef, JobConfig } from "../platform/protocol/task.ts";
import type { Effect, Event } from "./core/events.ts";
import { type JobMachine, TICK_MS } from "./core/machine.ts";

/** A set of tasks that the workers are put to: a survey's, or the job's own. */
export interface Round {
  machine: JobMachine;
  config: JobConfig;
  assign(attempt: AttemptRef): Assignment;
  perform(effect: Exclude<Effect, { type: "reply" }>): void;
}

interface HeldRequest {
  heartbeat: Heartbeat;
  resolve(reply: HeartbeatReply): void;
}

/** Gives the current round's core a clock, and answers the workers for it. Between rounds their heartbeats wait. */
export class Dispatcher {
  view: View;
  readonly #requests = new Map<number, HeldRequest>();
  #nextRequestId = 0;
  #round: Round | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(view: View) {
    this.view = view;
  }

  begin(round: Round): void {
    this.#round = round;
    this.#ticker = setInterval(() => this.step({ type: "tick" }), TICK_MS);
    this.step({ type: "view", view: this.view });
    for (const [requestId, { heartbeat }] of [...this.#requests])
      this.step({ type: "heartbeat", requestId, heartbeat });
  }

  endRound(): void {
    clearInterval(this.#ticker);
    this.#round = undefined;
  }

  /** No round will follow. */
  close(): void {
    this.endRound();
    this.#isClosed = true;
    for (const { resolve } of this.#requests.values()) resolve({});
    this.#requests.clear();
  }

  onView(view: View): void {
    this.view = view;
    this.step({ type: "view", view });
  }

  async onHeartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    if (this.#isClosed) return {};
    return new Promise((resolve) => {
      const requestId = this.#nextRequestId++;
      this.#requests.set(requestId, { heartbeat, resolve });
      this.step({ type: "heartbeat", requestId, heartbeat });
    });
  }

  step(event: Event): void {
    const round = this.#round;
    if (!round) return;
    for (const effect of round.machine.step(event, now())) {
      if (effect.type === "reply") this.#reply(round, effect.requestId, effect.orders);
      else round.perform(effect);
    }
  }

  #reply({ config, assign }: Round, requestId: number, orders: Orders | undefined): void {
    const request = this.#requests.get(requestId);
    this.#requests.delete(requestId);
    if (!request || !orders) return void request?.resolve({});
    const { attempt } = orders;
    const { running, planId } = request.heartbeat;
    const assignment =
      attempt !== undefined && attempt.id !== running?.attempt.id ? assign(attempt) : undefined;
    request.resolve({ orders, assignment, config: planId === orders.planId ? undefined : config });
  }
}

export function now(): number {
  return Math.round(performance.now());
}
