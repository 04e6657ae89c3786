import type { Context, StepAccess } from "../../api/module.ts";
import type { Attempt, Emitter } from "../attempt/attempt.ts";
import { readBroadcast } from "../input/broadcast.ts";

/** What `ctx` is in either role. */
export function contextOf(attempt: Attempt, emitter: Emitter): Context & StepAccess {
  const { step, counters } = attempt.config;
  return {
    ...attempt.context,
    ...attempt.outlets(emitter),
    step: { ...step },
    counters: Object.fromEntries(counters.map(([name, values]) => [name, Object.fromEntries(values)])),
    read: (name) => readBroadcast(attempt, name),
  };
}
