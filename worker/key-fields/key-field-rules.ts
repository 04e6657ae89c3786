/** Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator. */
import { type KeyField, parseKeyFields } from "../../api/key-fields.ts";
import type { StreamingSpec } from "../../api/spec/streaming.ts";
import { BYTES_KEY, decodeKey, terminate } from "../engine/encoding/key.ts";
import { Field } from "../engine/field.ts";
import { invert, type KeyRules } from "../engine/sort/key-rules.ts";
import { hashBytes } from "../engine/sort/partition.ts";
import { KeyRange } from "./key-ranges.ts";
import { writeNumericOrder } from "./numeric-order.ts";

const MISSING = 0;
const PRESENT = 1;

export function keyFieldRules(streaming: StreamingSpec): KeyRules {
  const { partitionBy, sortBy = "", keyFieldSeparator = "\t" } = streaming;
  const range = new KeyRange(keyFieldSeparator);
  const order = parseKeyFields(sortBy);
  return {
    ...(hasOffsetKeys(streaming) && { hash: (block, keyEnd) => Number(decodeKey(block, 0, keyEnd)) | 0 }),
    ...(partitionBy !== undefined && { hash: hashOfFields(parseKeyFields(partitionBy), range) }),
    ...(order.length > 0 && { writeSortKey: orderOfFields(order, range), locateGroup: locateWholeKey }),
  };
}

function hasOffsetKeys({ map, inputKeySeparator }: StreamingSpec): boolean {
  return map?.identity === true && inputKeySeparator === undefined;
}

function hashOfFields(fields: readonly KeyField[], range: KeyRange): KeyRules["hash"] {
  const key = new Field();
  return (block, keyEnd) => {
    key.setKey(block, 0, keyEnd);
    if (fields.length === 0) return hashOfJavaString(key.toString());
    // Hadoop decodes the key first, so bytes that are not UTF-8 hash as the replacement character.
    if (!isAscii(key)) key.setData(key.toString());
    let hash = 0;
    for (const field of fields)
      if (range.find(key, field)) hash = hashBytes(key.block, range.start, range.end, hash);
    return hash;
  };
}

function isAscii({ block, start, end }: Field): boolean {
  for (let i = start; i < end; i++) if (block.view.getInt8(i) < 0) return false;
  return true;
}

function hashOfJavaString(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** The comparator becomes bytes once for each record, so the sort and the merge need none. */
function orderOfFields(fields: readonly KeyField[], range: KeyRange): KeyRules["writeSortKey"] {
  const key = new Field();
  return (out, block, keyEnd) => {
    key.setKey(block, 0, keyEnd);
    out.byte(BYTES_KEY);
    for (const field of fields) {
      const start = out.length;
      const isPresent = range.find(key, field);
      out.byte(isPresent ? PRESENT : MISSING);
      if (isPresent && field.isNumeric) {
        writeNumericOrder(out, key.block, range.start, range.end);
      } else if (isPresent) {
        out.range(key.block, range.start, range.end);
        terminate(out, start + 1);
      }
      if (field.isReversed) invert(out, start);
    }
  };
}

/** Keys that tie in the order are still different keys. */
const locateWholeKey: KeyRules["locateGroup"] = (record, span) => {
  span.start = record.valueStart;
  span.end = record.contentStart;
};
