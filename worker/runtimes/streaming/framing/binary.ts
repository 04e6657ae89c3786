/** What `rawbytes` and `typedbytes` share: a key and then a value, each of which says how long it is. */
import { AttemptError } from "../../../../api/job-error.ts";
import { LIMITS } from "../../../../api/limits.ts";
import type { Block } from "../../../engine/encoding/block.ts";
import { Field } from "../../../engine/field.ts";
import { Window } from "../../../formats/window.ts";
import type { OutputReader } from "./framing.ts";

/** Where the item at `start` ends. If it is cut short, that is past `limit`. */
export type Measure = (block: Block, start: number, limit: number) => number;

/** `headerBytes` of each item are left out of its field. */
export function binaryReader(name: string, measure: Measure, headerBytes: number): OutputReader {
  const notThis = (what: string): Error =>
    new AttemptError(`the command's output ${what}. Does it print ${name}?`);
  return async (source, sink) => {
    const window = new Window(source);
    const key = new Field();
    const value = new Field();
    const putNext = (): boolean => {
      const { block, at, limit } = window;
      const keyEnd = measure(block, at, limit);
      const end = keyEnd > limit ? keyEnd : measure(block, keyEnd, limit);
      if (end - at > LIMITS.recordBytes) throw notThis("says that a record is larger than the limit");
      if (end > limit) return false;
      key.set("bytes", block, at + headerBytes, keyEnd);
      value.set("bytes", block, keyEnd + headerBytes, end);
      sink.put(key, value);
      window.at = end;
      return true;
    };
    while (!window.isAtEnd) {
      await window.extend();
      while (putNext());
    }
    if (window.available > 0) throw notThis("ends in the middle of a record");
  };
}

/** Four bytes of length, and then so many bytes. */
export const measureSized: Measure = (block, start, limit) =>
  start + 4 + (start + 4 > limit ? 0 : block.view.getUint32(start));
