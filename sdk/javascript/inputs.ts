/** The forms in which a test gives its input. */
import type { InMemoryInput, InMemoryOptions, Partition } from "../../api/module.ts";
import { partitionOf } from "../../platform/partitions.ts";
import { hasFields } from "../../worker/engine/encoding/fields.ts";

export interface InputFile {
  path: string;
  partition: Partition;
  records(): Iterable<unknown>;
}

export interface InputEntry {
  name: string | undefined;
  files: InputFile[];
}

export function inputEntriesOf(input: InMemoryInput, { steps, partitions }: InMemoryOptions): InputEntry[] {
  if (typeof input === "string") throw new TypeError('the input is a list of records, such as ["one line"]');
  const fileOf = (path: string, records: Iterable<unknown>): InputFile => {
    const partition = partitionOf("/", path);
    const extended = partitions ? withFields(records, partition) : records;
    if (!steps) return { path, partition, records: () => extended };
    // Steps may read a file again, and each reading gives fresh copies.
    const kept = [...extended];
    return { path, partition, records: () => kept.map(copyOfRecord) };
  };
  if (isIterable(input)) return [{ name: undefined, files: [fileOf("input", input)] }];
  return Object.entries(input).map(([name, content]) => {
    if (isIterable(content)) return { name, files: [fileOf(name, content)] };
    const files = Object.entries(content).map(([path, records]) => {
      if (typeof records !== "string" && isIterable(records)) return fileOf(path, records);
      throw new TypeError(
        `the file "${path}" of the input "${name}" must be a list of records, such as ["one line"]`,
      );
    });
    return { name, files };
  });
}

function* withFields(records: Iterable<unknown>, partition: Partition): Generator<unknown> {
  for (const record of records) yield hasFields(record) ? { ...record, ...partition } : record;
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return Symbol.iterator in Object(value);
}

/** `structuredClone` would turn a `Buffer` into plain bytes. */
function copyOfRecord(record: unknown): unknown {
  return Buffer.isBuffer(record) ? Buffer.from(record) : structuredClone(record);
}
