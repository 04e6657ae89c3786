import type { Context, SharedAccess, StepAccess } from "../../api/module.ts";
import type { Attempt, Emitter } from "../attempt/attempt.ts";
import { readBroadcast } from "../input/broadcast.ts";
import { sharedValues } from "../runtimes/javascript/shared-values.ts";

/** What `ctx` is in either role. */
export function contextOf(attempt: Attempt, emitter: Emitter): Context & StepAccess & SharedAccess {
  const { step, counters } = attempt.config;
  const byStep = Object.fromEntries(counters.map(([name, values]) => [name, Object.fromEntries(values)]));
  return {
    ...attempt.context,
    ...attempt.outlets(emitter),
    step: { ...step },
    counters: attempt.noting("counters", byStep, Object.keys(byStep)),
    shared: sharedValues.get,
    read: (name) => readBroadcast(attempt, name),
  };
}
