/** The package's one function. api/module.ts declares and describes it. */
import type { Context, runInMemory as declared, InMemoryResult, Key, Value } from "../../api/module.ts";
import type { Role } from "../../api/names.ts";
import { folderIn } from "../../worker/attempt/folders.ts";
import { UserCounters } from "../../worker/attempt/user-counters.ts";
import type { UserModule } from "../../worker/attempt/user-module.ts";
import { groupKey } from "../../worker/engine/sort/key-rules.ts";
import { copyOf, type Pair, Shuffle } from "./records.ts";

type Outlets = Pick<Context, "emit" | "write">;

export const runInMemory: typeof declared = async (given, input, options = {}) => {
  const module: UserModule = given;
  if (typeof input === "string") throw new TypeError('the input is a list of records, such as ["one line"]');
  const result: InMemoryResult = { output: [], rows: [], counters: {} };
  const counters = new UserCounters();
  const contextOf = (role: Role, index: number, outlets: Outlets): Context => ({
    role,
    task: { index, attempt: 0, id: `${role}-${index}-0-0` },
    params: JSON.parse(JSON.stringify(options.params ?? {})),
    count: (name, amount = 1, group = "user") => counters.add(group, name, amount),
    progress: () => {},
    ...outlets,
  });

  const shuffle = new Shuffle(options.sort);
  const inputs = Symbol.iterator in input ? [[undefined, input] as const] : Object.entries(input);
  for (const [index, [name, records]] of inputs.entries()) {
    const outlets = options.mapOnly ? into(result) : intoShuffle(shuffle);
    await mapAll(module, name, records as Iterable<unknown>, contextOf("map", index, outlets));
  }
  if (!options.mapOnly) await reduceAll(module, shuffle, contextOf("reduce", 0, into(result)));
  for (const [group, name, value] of counters.rows)
    result.counters = { ...result.counters, [group]: { ...result.counters[group], [name]: value } };
  return result;
};

async function mapAll(
  module: UserModule,
  name: string | undefined,
  records: Iterable<unknown>,
  base: Context,
): Promise<void> {
  const ctx = { ...base, input: { name, path: name ?? "input", offset: 0 } };
  await module.setup?.(ctx);
  for (const record of records) {
    if (module.map) await module.map(record, ctx);
    else ctx.emit(record as Key);
    ctx.input.offset += typeof record === "string" ? Buffer.byteLength(record) + 1 : 1;
  }
  await module.cleanup?.(ctx);
}

async function reduceAll(module: UserModule, shuffle: Shuffle, base: Context): Promise<void> {
  const ctx = { ...base, key: null as Key };
  function* valuesOf(group: Pair[]): Generator<unknown> {
    for (const { key, value } of group) {
      ctx.key = key;
      yield value;
    }
  }
  await module.setup?.(ctx);
  for (const group of shuffle.groups(module.combine)) {
    ctx.key = group[0]?.key ?? null;
    const values = valuesOf(group);
    // With no `return`, so that a loop that breaks can go on later, as in a job.
    const stream: IterableIterator<unknown> = { next: () => values.next(), [Symbol.iterator]: () => stream };
    if (module.reduce) await module.reduce(groupKey(ctx.key, shuffle.rules), stream, ctx);
    else for (const { key, value } of group) ctx.emit(key, value);
    values.return(undefined);
  }
  await module.cleanup?.(ctx);
}

function intoShuffle(shuffle: Shuffle): Outlets {
  return {
    emit: (key, value) => shuffle.add(key, value),
    write: () => {
      throw new TypeError("only the last stage can write. Use emit, or set mapOnly.");
    },
  };
}

function into({ output, rows }: InMemoryResult): Outlets {
  return {
    emit: (...given) => {
      const { key, value } = copyOf(given[0], given[1]);
      output.push(value === undefined ? [key] : [key, value]);
    },
    write: (given, options) => {
      const [folder, row] = [folderIn(options), copyOf(null, given).value as Value];
      rows.push(folder === undefined ? { row } : { row, folder });
    },
  };
}
