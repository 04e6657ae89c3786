/** The forms in which a test gives its input. */
import type { InMemoryInput } from "../../api/module.ts";

export interface InputFile {
  path: string;
  records(): Iterable<unknown>;
}

export interface InputEntry {
  name: string | undefined;
  files: InputFile[];
}

/** With `isReadAgain`, each reading gives fresh copies, as reading a file does. */
export function inputEntriesOf(input: InMemoryInput, isReadAgain: boolean): InputEntry[] {
  if (typeof input === "string") throw new TypeError('the input is a list of records, such as ["one line"]');
  const fileOf = (path: string, records: Iterable<unknown>): InputFile => {
    if (!isReadAgain) return { path, records: () => records };
    const kept = [...records];
    return { path, records: () => kept.map(copyOfRecord) };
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

function isIterable(value: unknown): value is Iterable<unknown> {
  return Symbol.iterator in Object(value);
}

/** `structuredClone` would turn a `Buffer` into plain bytes. */
function copyOfRecord(record: unknown): unknown {
  return Buffer.isBuffer(record) ? Buffer.from(record) : structuredClone(record);
}
