/**
 * WARC, and so WET and WAT. A record is a version, headers, a blank line, content of a stated length, and two line ends.
 * Readers for crawlers pass over a record that is cut short. This one must not.
 */
import { isUtf8 } from "node:buffer";
import { PermanentError } from "../../../api/job-error.ts";
import { LIMITS, MIB } from "../../../api/limits.ts";
import type { TypedColumn } from "../../engine/encoding/column.ts";
import { ExactObject } from "../../engine/encoding/exact.ts";
import type { Field } from "../../engine/field.ts";
import { damaged } from "../damage.ts";
import { HEAD_BYTES, wrongFormat } from "../file-kind.ts";
import type { RecordReader, StoredPiece } from "../record-reader.ts";
import { Window } from "../window.ts";
import { NAME, parseHeaders } from "./headers.ts";

const MAGIC = "WARC/";
const MAX_HEADER_BYTES = MIB;
const LF = 0x0a;
const CR = 0x0d;

const text = (name: string): TypedColumn => ({ name, type: "string" });
const COLUMNS: TypedColumn[] = [
  text("type"),
  text("uri"),
  text("date"),
  { name: "headers", type: { kind: "map", key: text("key"), value: text("value") } },
  { name: "content", type: "bytes" },
];

export async function readWarc(stored: StoredPiece): Promise<RecordReader> {
  const window = new Window(await stored.open(0));
  await window.ensure(HEAD_BYTES);
  if (!startsRecord(window)) throw await wrongFormat(NAME, window.ahead, !stored.isCompressed);
  return new WarcReader(window, stored);
}

class WarcReader implements RecordReader {
  readonly shape = "row";
  offset = 0;
  readonly #window: Window;
  readonly #stored: StoredPiece;
  #row: unknown;
  #isNew = false;

  constructor(window: Window, stored: StoredPiece) {
    this.#window = window;
    this.#stored = stored;
  }

  async fill(): Promise<boolean> {
    const window = this.#window;
    this.#row = undefined;
    this.offset = window.position;
    await window.ensure(MAGIC.length);
    if (window.available === 0) return false;
    if (!startsRecord(window)) throw damaged(NAME, "no record starts here");
    const { length, ...fields } = parseHeaders(await this.#headerText());
    const row = { ...fields, content: await this.#content(length) };
    if ((await this.#skipLineEnds()) < 2)
      throw damaged(NAME, window.available > 0 ? "a record's Content-Length is wrong" : "it ends early");
    this.#row = this.#stored.isCopy ? new ExactObject(row, COLUMNS) : row;
    this.#isNew = true;
    return true;
  }

  next(): boolean {
    const isNew = this.#isNew;
    this.#isNew = false;
    return isNew;
  }

  record(): unknown {
    return this.#row;
  }

  line(into: Field): void {
    into.setData(this.#row);
  }

  async #headerText(): Promise<string> {
    const window = this.#window;
    let length = headerLength(window.ahead);
    while (length === undefined) {
      if (window.isAtEnd) throw damaged(NAME, "it ends early");
      if (window.available > MAX_HEADER_BYTES) throw damaged(NAME, "a record's headers do not end");
      await window.extend();
      length = headerLength(window.ahead);
    }
    const bytes = window.take(length);
    if (!isUtf8(bytes)) this.#stored.counts.NON_UTF8_LINES++;
    return bytes.toString();
  }

  /** A copy, which the module may keep. */
  async #content(length: number): Promise<Buffer> {
    if (length > LIMITS.recordBytes) {
      const advice = "Write the file again without it.";
      throw new PermanentError(`a WARC record is larger than ${LIMITS.recordBytes / MIB} MiB. ${advice}`);
    }
    const window = this.#window;
    const content = Buffer.allocUnsafe(length);
    for (let at = 0; at < length; ) {
      if (window.available === 0 && !(await window.ensure(1))) throw damaged(NAME, "it ends early");
      at += window.take(Math.min(window.available, length - at)).copy(content, at);
    }
    return content;
  }

  async #skipLineEnds(): Promise<number> {
    const window = this.#window;
    let lines = 0;
    for (; window.available > 0 || (await window.ensure(1)); window.at++) {
      const byte = window.block.bytes[window.at];
      if (byte === LF) lines++;
      else if (byte !== CR) break;
    }
    return lines;
  }
}

/** Also true of a file that is empty, or that is cut inside these few bytes. */
function startsRecord({ ahead }: Window): boolean {
  return MAGIC.startsWith(ahead.toString("latin1", 0, MAGIC.length));
}

/** Up to the end of the first blank line, if that is at hand. */
function headerLength(bytes: Buffer): number | undefined {
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) {
    const next = bytes[at + 1] === CR ? at + 2 : at + 1;
    if (bytes[next] === LF) return next + 1;
  }
  return undefined;
}
