/** Hadoop's `aggregate`: the part of a key before its colon names a function over that key's values. */
import { AttemptError } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import { Field, type FieldSink } from "../../engine/field.ts";
import type { Groups } from "../../engine/groups.ts";
import { javaDouble } from "../../formats/java-text.ts";

interface Aggregator {
  add(value: string): void;
  /** Values that stand for those so far, as a combiner passes them on. */
  partial(): string[];
  result(): string;
}

const FUNCTIONS: Record<string, () => Aggregator> = {
  LongValueSum: () => folding(parseLong, (a, b) => BigInt.asIntN(64, a + b)),
  LongValueMax: () => folding(parseLong, greater),
  LongValueMin: () => folding(parseLong, lesser),
  DoubleValueSum: () => folding(parseDouble, (a, b) => a + b, javaDouble),
  StringValueMax: () => folding(String, greater),
  StringValueMin: () => folding(String, lesser),
  UniqValueCount: distinctValues,
  ValueHistogram: histogram,
};
const BY_LOWER_CASE = new Map(
  Object.entries(FUNCTIONS).map(([name, create]) => [name.toLowerCase(), create]),
);

export function aggregate(groups: Groups, out: FieldSink, as: "combine" | "reduce"): void {
  const key = new Field();
  const value = new Field();
  for (let first = groups.nextGroup(); first !== undefined; first = groups.nextGroup()) {
    key.setKeyOf(first);
    const name = key.toString();
    const colon = name.indexOf(":");
    const aggregator = BY_LOWER_CASE.get(name.slice(0, Math.max(colon, 0)).toLowerCase())?.();
    if (!aggregator) {
      const known = Object.keys(FUNCTIONS).join(", ");
      throw new AttemptError(
        `aggregate: the key "${clip(name, 200)}" must start with a function and a colon. The functions are ${known}.`,
      );
    }
    key.setData(as === "combine" ? Buffer.from(key.bytes) : name.slice(colon + 1));
    key.kind = "text";
    for (let record = groups.nextRecord(); record !== undefined; record = groups.nextRecord()) {
      value.setValueOf(record);
      aggregator.add(value.toString());
    }
    for (const text of as === "combine" ? aggregator.partial() : [aggregator.result()]) {
      value.setData(text);
      out.put(key, value);
    }
  }
}

function folding<Total>(
  parse: (text: string) => Total,
  fold: (total: Total, next: Total) => Total,
  print: (total: Total) => string = String,
): Aggregator {
  let total: Total | undefined;
  const result = (): string => print(total as Total);
  const add = (value: string): void => {
    total = total === undefined ? parse(value) : fold(total, parse(value));
  };
  return { add, partial: () => [result()], result };
}

function greater<Total extends bigint | string>(a: Total, b: Total): Total {
  return b > a ? b : a;
}

function lesser<Total extends bigint | string>(a: Total, b: Total): Total {
  return b < a ? b : a;
}

function distinctValues(): Aggregator {
  const seen = new Set<string>();
  return { add: (value) => void seen.add(value), partial: () => [...seen], result: () => String(seen.size) };
}

/** A value is an item, or an item and its count. The result describes the items' counts. */
function histogram(): Aggregator {
  const counts = new Map<string, bigint>();
  return {
    add: (value) => {
      const tab = value.lastIndexOf("\t");
      const item = tab < 0 ? value : value.slice(0, tab);
      counts.set(item, (counts.get(item) ?? 0n) + (tab < 0 ? 1n : parseLong(value.slice(tab + 1))));
    },
    partial: () => [...counts].map(([item, count]) => `${item}\t${count}`),
    result: () => {
      const sorted = [...BigInt64Array.from(counts.values()).sort()];
      const { length } = sorted;
      const mean = Number(sorted.reduce((sum, count) => sum + count)) / length;
      const squares = sorted.reduce((sum, count) => sum + (Number(count) - mean) ** 2, 0);
      const spread = [mean, Math.sqrt(squares / length)].map((number) => javaDouble(number));
      return [length, sorted[0], sorted[length >> 1], sorted.at(-1), ...spread].join("\t");
    },
  };
}

function parseLong(text: string): bigint {
  const value = /^[+-]?\d{1,40}$/.test(text) ? BigInt(text) : undefined;
  if (value === undefined || value !== BigInt.asIntN(64, value)) throw notA("whole number of 64 bits", text);
  return value;
}

function parseDouble(text: string): number {
  const [, number] =
    /^([+-]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?))[dDfF]?$/.exec(text.trim()) ?? [];
  if (number === undefined) throw notA("number", text);
  return Number(number);
}

function notA(what: string, text: string): AttemptError {
  return new AttemptError(
    `aggregate: the value "${clip(text, 200)}" is not a ${what}. Check what the mapper prints.`,
  );
}
