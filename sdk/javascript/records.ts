/** Records in the engine's own encoding, so that its rules for data, order and groups hold in memory too. */

import type { InMemoryOptions, Key, Value } from "../../api/module.ts";
import { ByteWriter } from "../../worker/engine/encoding/byte-writer.ts";
import { encodeOriginalKey, encodeValue } from "../../worker/engine/encoding/encode-value.ts";
import { encodeKey } from "../../worker/engine/encoding/key.ts";
import { RecordView } from "../../worker/engine/encoding/record.ts";
import { isTuple } from "../../worker/engine/encoding/tuple.ts";
import { BalancedFold, type Fold } from "../../worker/engine/merge/balanced-fold.ts";
import { encodeFolded } from "../../worker/engine/merge/folded-records.ts";
import { elementRules } from "../../worker/engine/sort/element-rules.ts";
import type { KeyRules } from "../../worker/engine/sort/key-rules.ts";

export interface Pair {
  key: Key;
  value: Value | undefined;
}

/** Both places are bytes as Latin-1 text, which compares as they do. */
interface Placed extends Pair {
  order: string;
  group: string;
  valueBytes: number;
}

const pair = new ByteWriter();
const sortKey = new ByteWriter();

/** Throws what `emit` throws. */
export function copyOf(key: unknown, value: unknown): Pair {
  return decoded(encoded(key, value));
}

export class Shuffle {
  readonly rules: KeyRules;
  readonly #records: Placed[] = [];

  constructor({ groupBy, order = [] }: InMemoryOptions["sort"] = {}) {
    this.rules = elementRules({ groupBy, order: [...order] });
  }

  add(key: unknown, value: unknown): void {
    const whole = encoded(key, value);
    const copy = decoded(whole);
    const record = encoded(copy.key, undefined);
    // The hash is what checks a key against `groupBy`.
    this.rules.hash?.(record.block, record.keyEnd);
    if (this.rules.writeSortKey) {
      sortKey.length = 0;
      this.rules.writeSortKey(sortKey, record.block, record.keyEnd);
      Object.assign(record, { block: sortKey.block, keyEnd: sortKey.length });
    }
    const span = { start: 0, end: record.keyEnd };
    this.rules.locateGroup?.(record, span);
    const order = record.block.bytes.toString("latin1", 0, record.keyEnd);
    const valueBytes = whole.end - whole.valueStart;
    this.#records.push({ ...copy, order, group: order.slice(span.start, span.end), valueBytes });
  }

  /** In key order, and each key's values in the order in which they came. */
  groups(fold: Fold | undefined): Pair[][] {
    const sorted = this.#records.sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order));
    const records = fold ? runsOf(sorted, "order").map((run) => folded(run, fold)) : sorted;
    return runsOf(records, "group");
  }
}

function encoded(key: unknown, value: unknown): RecordView {
  pair.length = 0;
  const isExact = encodeKey(pair, key);
  const keyEnd = pair.length;
  if (!isExact) encodeOriginalKey(pair, key);
  encodeValue(pair, value);
  // A block of its own, since decoded bytes may be a view of it.
  const own = new ByteWriter();
  own.range(pair.block, 0, pair.length);
  return Object.assign(new RecordView(), { block: own.block, keyEnd, valueStart: keyEnd, end: pair.length });
}

function decoded(record: RecordView): Pair {
  return { key: record.key(), value: record.value() as Value | undefined };
}

function folded(run: Placed[], fold: Fold): Placed {
  const first = run[0] as Placed;
  const total = totalOf(run, fold);
  // Records without a value may fold into one without a value.
  if (total !== undefined || first.value !== undefined) encodeFolded(new ByteWriter(), total);
  return { ...first, value: copyOf(null, total).value };
}

/** As in a job, tuples are folded from left to right, which decides how their sums are rounded. */
function totalOf(run: readonly Placed[], fold: Fold): unknown {
  const first = run[0] as Placed;
  let total: unknown = first.value;
  let next = 1;
  while (next < run.length && isTuple(total)) total = fold(total, run[next++]?.value);
  const balanced = new BalancedFold(fold);
  balanced.add(total, first.valueBytes);
  for (const { value, valueBytes } of run.slice(next)) balanced.add(value, valueBytes);
  return balanced.take();
}

function runsOf(records: readonly Placed[], field: "order" | "group"): Placed[][] {
  const runs: Placed[][] = [];
  for (const record of records) {
    const last = runs.at(-1);
    if (last?.[0]?.[field] === record[field]) last.push(record);
    else runs.push([record]);
  }
  return runs;
}
