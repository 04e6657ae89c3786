import { failureOf } from "../api/job-error.ts";
import { type Clock, every, type Timer } from "../platform/clock.ts";
import type { View } from "../platform/protocol/control.ts";
import type { Heartbeat, HeartbeatReply } from "../platform/protocol/heartbeat.ts";
import type { Effect, Event } from "./core/events.ts";
import type { JobMachine } from "./core/machine.ts";

export type StorageEffect = Exclude<Effect, { type: "reply" }>;

interface HeldRequest {
  heartbeat: Heartbeat;
  resolve(reply: HeartbeatReply): void;
}

/** Gives the core a clock, and answers the workers for it. Until there is a core, their heartbeats wait. */
export class Dispatcher {
  view: View;
  readonly #clock: Clock;
  readonly #perform: (effect: StorageEffect) => void;
  readonly #requests = new Map<number, HeldRequest>();
  #nextRequestId = 0;
  #machine: JobMachine | undefined;
  #ticker: Timer | undefined;
  #isClosed = false;

  constructor(clock: Clock, view: View, perform: (effect: StorageEffect) => void) {
    this.view = view;
    this.#clock = clock;
    this.#perform = perform;
  }

  get isOpen(): boolean {
    return this.#machine !== undefined;
  }

  open(machine: JobMachine, tickMs: number): void {
    this.#machine = machine;
    this.#ticker = every(this.#clock, tickMs, () => this.step({ type: "tick" }));
    this.step({ type: "view", view: this.view });
    for (const [requestId, { heartbeat }] of [...this.#requests])
      this.step({ type: "heartbeat", requestId, heartbeat });
  }

  close(): void {
    this.#ticker?.cancel();
    this.#machine = undefined;
    this.#isClosed = true;
    for (const { resolve } of this.#requests.values()) resolve({});
    this.#requests.clear();
  }

  onView(view: View): void {
    this.view = view;
    this.step({ type: "view", view });
  }

  onHeartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    if (this.#isClosed) return Promise.resolve({});
    return new Promise((resolve) => {
      const requestId = this.#nextRequestId++;
      this.#requests.set(requestId, { heartbeat, resolve });
      this.step({ type: "heartbeat", requestId, heartbeat });
    });
  }

  step(event: Event): void {
    for (const effect of this.#effectsOf(event)) {
      if (effect.type !== "reply") {
        this.#perform(effect);
        continue;
      }
      this.#requests.get(effect.requestId)?.resolve({ orders: effect.orders });
      this.#requests.delete(effect.requestId);
    }
  }

  /** A core that has thrown is in no known state, so it is asked nothing more. */
  #effectsOf(event: Event): Effect[] {
    try {
      return this.#machine?.step(event, this.#clock.elapsed()) ?? [];
    } catch (error) {
      this.close();
      return [{ type: "fail", failure: failureOf(error) }];
    }
  }
}
