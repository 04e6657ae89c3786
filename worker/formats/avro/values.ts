/** Turns a schema into a function that reads its values, in the shapes that the Parquet reader gives them. */
import { messageOf } from "../../../api/job-error.ts";
import { MIB } from "../../../api/limits.ts";
import type { LeafType } from "../../engine/encoding/column.ts";
import { ExactObject, inOrder, movesToFront } from "../../engine/encoding/exact.ts";
import { converterFor } from "../parquet/read/values.ts";
import { columnsOf } from "./columns.ts";
import type { Cursor } from "./cursor.ts";
import type { Primitive, RecordSchema, Schema } from "./schema.ts";

export type Read<Value = unknown> = (cursor: Cursor) => Value;

/** Nulls take no bytes, so only this stops a damaged count of them from filling the memory. */
const MAX_EMPTY_ITEMS = 16 * MIB;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const PRIMITIVES: Record<Primitive, Read> = {
  null: () => null,
  boolean: (cursor) => choose([false, true], cursor.byte()),
  int: (cursor) => cursor.int(),
  long: (cursor) => cursor.long(),
  float: (cursor) => cursor.float(),
  double: (cursor) => cursor.double(),
  // A copy, so that a module that keeps it does not keep the block.
  bytes: (cursor) => Buffer.from(cursor.take(cursor.length())),
  string: (cursor) => cursor.string(),
};

export function rowReader(root: Schema, isCopy: boolean): Read {
  const records = new Map<RecordSchema, Read<Record<string, unknown>>>();

  function readerOf(schema: Schema, isRow = false): Read {
    switch (schema.kind) {
      case "fixed":
        return withLogical((cursor) => Buffer.from(cursor.take(schema.size)), schema.logical);
      case "enum":
        return (cursor) => choose(schema.symbols, cursor.int());
      case "array":
        return arrayReader(readerOf(schema.items));
      case "map":
        return mapReader(readerOf(schema.values), isCopy);
      case "union": {
        const branches = schema.branches.map((branch) => readerOf(branch, isRow));
        return (cursor) => choose(branches, cursor.int())(cursor);
      }
      case "record":
        return recordReader(schema, isRow);
      default:
        return withLogical(PRIMITIVES[schema.kind], schema.logical);
    }
  }

  function recordReader(schema: RecordSchema, isRow: boolean): Read {
    const read = records.get(schema) ?? fieldsReader(schema);
    const needsColumns = isRow || schema.fields.some(({ name }) => movesToFront(name));
    if (!isCopy || !needsColumns) return read;
    const columns = isRow ? columnsOf(schema) : schema.fields.map(({ name }) => ({ name }));
    return (cursor) => new ExactObject(read(cursor), columns);
  }

  function fieldsReader(schema: RecordSchema): Read<Record<string, unknown>> {
    // With its own fields from the start, so that one named __proto__ is a field like any other.
    const blank: Record<string, unknown> = Object.fromEntries(schema.fields.map(({ name }) => [name, null]));
    const read: Read<Record<string, unknown>> = (cursor) => {
      const record = { ...blank };
      for (const field of fields) record[field.name] = field.read(cursor);
      return record;
    };
    // It is known before its fields are, which may hold this same record.
    records.set(schema, read);
    const fields = schema.fields.map((field) => ({ name: field.name, read: readerOf(field.schema) }));
    return read;
  }

  return readerOf(root, true);
}

function arrayReader<Item>(readItem: Read<Item>): Read<Item[]> {
  return (cursor) => {
    const items: Item[] = [];
    const most = cursor.left + MAX_EMPTY_ITEMS;
    for (let count = cursor.runLength(); count > 0; count = cursor.runLength()) {
      if (items.length + count > most) throw new Error("an array is longer than its block");
      for (let i = 0; i < count; i++) items.push(readItem(cursor));
    }
    return items;
  };
}

function mapReader(readValue: Read, isCopy: boolean): Read {
  const readEntries = arrayReader((cursor) => [cursor.string(), readValue(cursor)] as const);
  return (cursor) => {
    const entries = readEntries(cursor);
    const map = Object.fromEntries(entries);
    if (!isCopy) return map;
    const keys = entries.map(([key]) => key);
    return inOrder(map, keys);
  };
}

function withLogical(read: Read, logical: LeafType | undefined): Read {
  if (logical === undefined) return read;
  const convert = converterFor(logical, false);
  return (cursor) => {
    const stored = read(cursor);
    // Of the logical types, only a UUID may be stored as text.
    if (typeof stored === "string") return UUID.test(stored) ? stored.toLowerCase() : stored;
    try {
      return convert(stored);
    } catch (error) {
      cursor.fault ??= `${messageOf(error)}. Set map.maxBadRecords to skip such records.`;
      return null;
    }
  };
}

function choose<Choice>(choices: readonly Choice[], index: number): Choice {
  const choice = choices[index];
  if (choice === undefined) throw new Error("a value is not one that its type allows");
  return choice;
}
