import { JobError } from "../../api/job-error.ts";
import { KIB } from "../../api/limits.ts";
import type { PartWriter } from "../../api/module.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { UserModule } from "../attempt/user-module.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { describeType } from "../engine/encoding/data.ts";
import type { FormatWriter, Send } from "../formats/format-writer.ts";

const FLUSH_BYTES = 512 * KIB;

/** A module's `outputFormat` as a format. Its calls may return promises, so its records wait until the task ends. */
export async function openModuleFormat(
  format: NonNullable<UserModule["outputFormat"]>,
  send: Send,
  attempt: Attempt,
): Promise<FormatWriter> {
  const out = new ByteWriter();
  let isClosed = false;
  const flush = (): void => {
    try {
      send(out.written());
    } catch (error) {
      throw attempt.noteFault(error);
    }
    out.length = 0;
  };
  const write = (data: unknown): void => {
    if (isClosed)
      throw new Error("outputFormat wrote to a part that is closed. Await every promise that writes.");
    if (typeof data === "string") out.utf8(data);
    else if (data instanceof Uint8Array) out.bytes(data);
    else throw new TypeError(`a sink takes a string or bytes, and not ${describeType(data)}`);
    if (out.length >= FLUSH_BYTES) flush();
  };
  const writer = asWriter(await format.open({ write }, attempt.context));
  return {
    emit: (key, value) => writer.write(key, value),
    write: (row) => writer.write(undefined, row),
    close: async () => {
      await writer.close?.();
      isClosed = true;
      flush();
      attempt.throwIfFaulted();
    },
  };
}

function asWriter(given: unknown): PartWriter<unknown, unknown> {
  if (typeof Object(given).write === "function") return given as PartWriter<unknown, unknown>;
  const message = `outputFormat.open returned ${describeType(given)}. It must return { write(key, value), close() }.`;
  throw new JobError("InvalidModule", message);
}
