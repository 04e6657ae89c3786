/** A step may mix kinds of code. A command runs in place of a module's function, and with neither, records pass on. */

import type { Attempt } from "../attempt/attempt.ts";
import { javascript } from "./javascript/runtime.ts";
import { copyingMapper, copyingReducer } from "./no-code.ts";
import { python } from "./python/runtime.ts";
import type { Combiner, Mapper, Reducer, Runtime } from "./runtime.ts";
import { streaming } from "./streaming/runtime.ts";

const RUNTIMES: Runtime[] = [streaming, python, javascript];

export function mapperOf(attempt: Attempt): Mapper {
  return firstOf((runtime) => runtime.mapper(attempt)) ?? copyingMapper(attempt);
}

export function combinerOf(attempt: Attempt): Combiner | undefined {
  return firstOf((runtime) => runtime.combiner?.(attempt));
}

export function reducerOf(attempt: Attempt): Reducer {
  return firstOf((runtime) => runtime.reducer(attempt)) ?? copyingReducer(attempt);
}

function firstOf<Code>(codeOf: (runtime: Runtime) => Code | undefined): Code | undefined {
  return RUNTIMES.map(codeOf).find((code) => code !== undefined);
}
