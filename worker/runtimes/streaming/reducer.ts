/** What reduces or combines sorted records under Hadoop Streaming's rules: a command, or `aggregate`. */

import type { Attempt } from "../../attempt/attempt.ts";
import { Field, type FieldSink } from "../../engine/field.ts";
import type { Groups } from "../../engine/groups.ts";
import type { Combiner } from "../runtime.ts";
import { aggregate } from "./aggregate.ts";
import type { CommandInput } from "./command-input.ts";
import { encoderFor, inWords, isBinary, readerFor } from "./framing/choose.ts";
import { runCommand } from "./run-command.ts";

export function combinePass(attempt: Attempt): Combiner | undefined {
  const { commands, streaming } = attempt.config;
  const argv = commands.combine;
  if (argv) return (groups, sink) => pipeThrough(attempt, "map.combineCommand", argv, groups, sink);
  return streaming.reduce?.aggregate ? (groups, sink) => aggregate(groups, sink, "combine") : undefined;
}

/** It reads and writes as a combiner does. Undefined leaves the records to the module. */
export function reducePass(attempt: Attempt): Combiner | undefined {
  const { commands, streaming } = attempt.config;
  const argv = commands.reduce;
  if (argv) {
    // As in Hadoop, a reducer without input runs, but what it prints is dropped.
    const isEmpty = attempt.counts.REDUCE_SHUFFLE_BYTES === 0;
    return (groups, part) =>
      pipeThrough(
        attempt,
        "reduce.command",
        argv,
        groups,
        isEmpty ? undefined : inWords(streaming.reduce?.output, part),
      );
  }
  if (streaming.reduce?.aggregate) return (groups, part) => aggregate(groups, part, "reduce");
  const origin = commands.map && streaming.map?.output;
  if (attempt.has("reduce") || (attempt.module.foreign && attempt.has("combine")) || !isBinary(origin))
    return undefined;
  return (groups, part) => {
    const sink = inWords(origin, part);
    return feedGroups(groups, { isClosed: false, put: (key, value) => void sink.put(key, value) });
  };
}

function pipeThrough(
  attempt: Attempt,
  field: string,
  argv: readonly string[],
  groups: Groups,
  sink: FieldSink | undefined,
): Promise<void> {
  const { commands, streaming } = attempt.config;
  const pipes = streaming.reduce ?? {};
  const encode = encoderFor(pipes, commands.map && streaming.map?.output);
  return runCommand(attempt, {
    field,
    argv,
    encode,
    read: readerFor(pipes),
    feed: (input) => feedGroups(groups, input),
    sink,
  });
}

async function feedGroups(groups: Groups, input: Pick<CommandInput, "put" | "isClosed">): Promise<void> {
  const key = new Field();
  const value = new Field();
  while (groups.nextGroup() !== undefined) {
    for (let record = groups.nextRecord(); record !== undefined; record = groups.nextRecord()) {
      key.setKeyOf(record);
      value.setValueOf(record);
      const pending = input.put(key, value);
      if (pending) await pending;
      if (input.isClosed) return;
    }
  }
}
