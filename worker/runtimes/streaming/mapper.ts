/** A map task's part under Hadoop Streaming's rules: a command, or the identity mapper. */
import type { StreamingSpec } from "../../../api/spec/streaming.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { Field, type FieldSink } from "../../engine/field.ts";
import type { RecordReader } from "../../formats/record-reader.ts";
import { readSplit } from "../../input/read-split.ts";
import type { CommandInput } from "./command-input.ts";
import { encoderFor, readerFor } from "./framing/choose.ts";
import { LineCutter } from "./framing/text.ts";
import { runCommand } from "./run-command.ts";

export async function mapByCommand(
  attempt: Attempt,
  argv: readonly string[],
  sink: FieldSink,
): Promise<void> {
  const { streaming } = attempt.config;
  const { map = {} } = streaming;
  const ignoresKey = (map.input ?? "text") === "text" && map.ignoreKey;
  const pair = new InputPair(streaming, ignoresKey);
  const feed = async (input: CommandInput): Promise<void> => {
    await readSplit(attempt, {
      isRaw: true,
      isDone: () => input.isClosed,
      take: (reader) => {
        pair.load(reader);
        return input.put(pair.key, pair.value);
      },
    });
  };
  await runCommand(attempt, {
    field: "map.command",
    argv,
    encode: encoderFor(map),
    read: readerFor(map),
    feed,
    sink,
  });
}

export function mapByIdentity(attempt: Attempt, sink: FieldSink): Promise<void> {
  const pair = new InputPair(attempt.config.streaming, false);
  return readSplit(attempt, {
    isRaw: true,
    take: (reader) => {
      pair.load(reader);
      sink.put(pair.key, pair.value);
    },
  });
}

/** An input record as Hadoop has it: a line under its offset, a line that is cut in two, or a stored pair. */
class InputPair {
  key: Field = new Field();
  value: Field = new Field();
  readonly #own = { key: new Field(), value: new Field(), none: new Field() };
  readonly #cutter: LineCutter | undefined;
  readonly #ignoresKey: boolean | undefined;

  /** If `ignoresKey` is undefined, only an offset is left off. */
  constructor({ inputKeySeparator }: StreamingSpec, ignoresKey: boolean | undefined) {
    this.#cutter = inputKeySeparator === undefined ? undefined : new LineCutter(inputKeySeparator, 1);
    this.#ignoresKey = ignoresKey;
  }

  load(reader: RecordReader): void {
    const { key, value, none } = this.#own;
    const cutter = this.#cutter;
    let ignoresKey = this.#ignoresKey;
    if (cutter) {
      reader.line(value);
      cutter.cut(value.block, value.start, value.end);
    } else if (reader.fields && reader.shape === "pair") {
      reader.fields(key, value);
    } else {
      reader.line(value);
      ignoresKey ??= true;
      if (!ignoresKey) key.setData(reader.offset);
    }
    this.key = ignoresKey ? none : (cutter?.key ?? key);
    this.value = cutter?.value ?? value;
  }
}
