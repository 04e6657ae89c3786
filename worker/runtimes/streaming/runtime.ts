import { watchingText } from "../../attempt/stray-bytes.ts";
import type { Runtime } from "../runtime.ts";
import { inWords } from "./framing/choose.ts";
import { mapByCommand, mapByIdentity } from "./mapper.ts";
import { sinkFor } from "./printed-rows.ts";
import { combinePass, reducePass } from "./reducer.ts";

/** Commands, and Hadoop Streaming's own identity mapper and `aggregate`. */
export const streaming: Runtime = {
  mapper: (attempt) => {
    const { commands, streaming: options, reducers } = attempt.config;
    const argv = commands.map;
    if (argv) {
      return (emitter) => {
        const sink = sinkFor(attempt, "map", emitter);
        return mapByCommand(attempt, argv, reducers === 0 ? inWords(options.map?.output, sink) : sink);
      };
    }
    return options.map?.identity
      ? (emitter) => mapByIdentity(attempt, watchingText(attempt, emitter))
      : undefined;
  },
  combiner: combinePass,
  reducer: (attempt) => {
    const pass = reducePass(attempt);
    if (!pass) return undefined;
    if (attempt.config.commands.reduce)
      return (groups, output) => pass(groups, sinkFor(attempt, "reduce", output));
    return (groups, output) => pass(groups, watchingText(attempt, output));
  },
};
