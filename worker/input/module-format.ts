/** A module's `inputFormat`. */
import { JobError } from "../../api/job-error.ts";
import { clip, KIB } from "../../api/limits.ts";
import type { FormatContext, InputFile, InputPosition, Partition } from "../../api/module.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import { present } from "../../platform/assert.ts";
import { foldersBelow, NO_PARTITION, partitionOf } from "../../platform/partitions.ts";
import type { TaskConfig } from "../../platform/protocol/config.ts";
import type { Piece } from "../../platform/protocol/task.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { UserModule } from "../attempt/user-module.ts";
import { describeType } from "../engine/encoding/data.ts";
import type { Field } from "../engine/field.ts";
import type { RecordReader } from "../formats/record-reader.ts";
import { withPartition } from "./partitioned-rows.ts";
import { entryOf } from "./pieces.ts";

type Many = Iterable<unknown> | AsyncIterable<unknown>;
type Format = NonNullable<UserModule["inputFormat"]>;

export type Origin = Omit<InputPosition, "offset"> & { partition: Partition };

const CHUNK_BYTES = 256 * KIB;

/** The splits of some entries of `spec.input`. `pieces` are all of their files. */
export async function splitsOf(
  format: Format,
  attempt: Attempt,
  entries: readonly number[],
  pieces: readonly Piece[],
): Promise<Many> {
  const { config } = attempt;
  const files = pieces.map(
    (piece): InputFile => ({
      name: entryOf(config, piece).name,
      path: piece.path,
      sizeBytes: piece.sizeBytes,
    }),
  );
  if (!format.splits) return files;
  const context = contextOf(attempt);
  const inputs = entries.map((entry) => present(context.inputs[entry], "an entry of spec.input"));
  return asIterable(await format.splits({ ...context, inputs, files }), "splits");
}

export function originOfSplit(config: TaskConfig, split: unknown): Origin {
  const { name, path } = Object(split);
  const input = entryOfSplit(config, split);
  return {
    name: typeof name === "string" ? name : undefined,
    path: typeof path === "string" ? path : `the split ${clip(JSON.stringify(split ?? null), 200)}`,
    partition: input ? partitionOf(input.path, path) : NO_PARTITION,
  };
}

/** A split does not say which entry it is of. Of those with its name, this is the one whose path is nearest to its own. */
function entryOfSplit({ inputs }: TaskConfig, split: unknown): InputSpec | undefined {
  const { name, path } = Object(split);
  if (typeof path !== "string" || !path.includes("=")) return undefined;
  const candidates = inputs
    .filter((input) => name === undefined || input.name === name)
    .map((input) => ({ input, depth: foldersBelow(input.path, path).length }));
  return candidates.sort((a, b) => a.depth - b.depth)[0]?.input;
}

export async function readModuleSplit(
  format: Format,
  attempt: Attempt,
  split: unknown,
  { hasContext = false } = {},
): Promise<RecordReader> {
  const { config, counts } = attempt;
  const reader = new IteratedRecords(asIterable(await format.read(split, contextOf(attempt)), "read"));
  const input = entryOfSplit(config, split);
  if (!input) return reader;
  const { partition } = originOfSplit(config, split);
  return withPartition(reader, { input, partition, counts, isCopy: false, hasContext });
}

function asIterable(given: unknown, method: string): Many {
  if (
    typeof given === "object" &&
    given !== null &&
    (Symbol.iterator in given || Symbol.asyncIterator in given)
  ) {
    return given as Iterable<unknown>;
  }
  const message = `inputFormat.${method} returned ${describeType(given)}. Return an array, or make it a generator.`;
  throw new JobError("InvalidModule", message);
}

function contextOf(attempt: Attempt): FormatContext {
  const { params, progress } = attempt.context;
  const inputs = attempt.config.inputs.map(({ name, path }) => ({ name, path }));
  return { params, progress, inputs, open: (path, range) => chunksAt(attempt, path, range) };
}

/** The AppMaster checks before the commit that the input's files are still those that it listed. */
async function* chunksAt(
  { storageFor, counts, progress }: Attempt,
  path: string,
  { start = 0, end = Number.POSITIVE_INFINITY } = {},
): AsyncGenerator<Uint8Array> {
  const file = await storageFor(path).stat(path);
  if (file?.kind !== "file") throw new Error(`there is no file ${path}`);
  const source = await storageFor(path).open(file, start);
  try {
    for (let left = Math.min(end, file.sizeBytes) - start; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const count = await source.read(chunk);
      if (count === 0) return;
      left -= count;
      counts.BYTES_READ += count;
      progress.beat();
      yield chunk.subarray(0, count);
    }
  } finally {
    await source.close();
  }
}

/** A synchronous iterator costs no promise for each record. */
class IteratedRecords implements RecordReader {
  offset = -1;
  readonly #waited: AsyncIterator<unknown> | undefined;
  readonly #direct: Iterator<unknown> | undefined;
  #ahead: IteratorResult<unknown> | undefined;
  #record: unknown;
  #isDone = false;

  constructor(records: Iterable<unknown> | AsyncIterable<unknown>) {
    if (Symbol.asyncIterator in records) this.#waited = records[Symbol.asyncIterator]();
    else this.#direct = records[Symbol.iterator]();
  }

  get shape(): RecordReader["shape"] {
    return typeof this.#record === "string" || this.#record instanceof Uint8Array ? "line" : "row";
  }

  async fill(): Promise<boolean> {
    if (!this.#isDone) this.#ahead = await this.#waited?.next();
    return !this.#isDone;
  }

  next(): boolean {
    const result = this.#direct?.next() ?? this.#ahead;
    this.#ahead = undefined;
    this.#isDone = result?.done ?? false;
    if (!result || result.done) return false;
    this.#record = result.value;
    this.offset++;
    return true;
  }

  record(): unknown {
    return this.#record;
  }

  line(into: Field): void {
    into.setData(this.#record);
  }
}
