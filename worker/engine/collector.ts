import { LIMITS, MIB } from "../../api/limits.ts";
import type { Key } from "../../api/module.ts";
import type { Observation } from "../../api/protocol/task.ts";
import type { Counts } from "./counts.ts";
import type { Block } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import { InvalidDataError } from "./encoding/data.ts";
import { decodeKey, encodeKey, NUMBER_KEY, STRING_KEY } from "./encoding/key.ts";
import {
  BYTES_VALUE,
  encodeOriginalKey,
  encodeValue,
  ORIGINAL_KEY,
  PLAIN_KEY,
  TEXT_VALUE,
} from "./encoding/value.ts";
import type { Field } from "./field.ts";
import { encodeFolded, type Fold, FoldedRecords } from "./merge/folded-records.ts";
import { CombineTable } from "./sort/combine-table.ts";
import { groupKey, type KeyRules } from "./sort/key-rules.ts";
import { hashKey, partitionOfHash } from "./sort/partition.ts";
import { Spiller } from "./spiller.ts";
import type { Workspace } from "./workspace.ts";

export interface CollectorOptions {
  memory: Block;
  reducers: number;
  fold?: Fold;
  partition?: (key: Key, reducers: number) => unknown;
  rules?: KeyRules;
}

/** Where a map's records turn into bytes, get their partition, and are combined for the first time. */
export class Collector {
  readonly #options: CollectorOptions;
  readonly #counts: Counts;
  readonly #spiller: Spiller;
  readonly #pair = new ByteWriter();
  readonly #reordered = new ByteWriter();
  /** It holds numbers alone: they take fixed room, and no module can change one after emitting it. */
  #table: CombineTable | undefined;
  /** One bit for each type of key that was seen. */
  #keyTags = 0;

  constructor(options: CollectorOptions, workspace: Workspace) {
    const { memory, reducers, fold } = options;
    this.#options = options;
    this.#counts = workspace.counts;
    this.#spiller = new Spiller(
      memory,
      reducers,
      fold && ((all) => new FoldedRecords(all, fold, workspace)),
      workspace,
    );
    this.#table = fold && new CombineTable();
  }

  emit(key: unknown, value: unknown): void {
    const pair = this.#pair;
    pair.length = 0;
    const isExact = encodeKey(pair, key);
    const keyEnd = pair.length;
    if (!isExact) encodeOriginalKey(pair, key);
    encodeValue(pair, value);
    this.#count();
    if (this.#table !== undefined) {
      if (typeof value !== "number" || !isExact) this.#closeTable(this.#table);
      else if (this.#fold(this.#table, key as Key, keyEnd, value)) return;
    }
    this.#add(this.#partition(key as Key, keyEnd), pair, keyEnd);
  }

  put(key: Field, value: Field): void {
    if (this.#table !== undefined) this.#closeTable(this.#table);
    const pair = this.#pair;
    pair.length = 0;
    key.encodeAsKey(pair);
    const keyEnd = pair.length;
    if (value.kind !== "absent") {
      pair.byte(value.kind === "bytes" ? BYTES_VALUE : TEXT_VALUE);
      pair.range(value.block, value.start, value.end);
    }
    this.#count();
    this.#add(this.#partition(undefined, keyEnd), pair, keyEnd);
  }

  /** Writes the map's output, and returns its digest. */
  finish(path: string): number {
    if (this.#table) this.#closeTable(this.#table);
    return this.#spiller.finish(path);
  }

  get observations(): Observation[] {
    const saw = (tag: number, name: Observation): Observation[] => (this.#keyTags & (1 << tag) ? [name] : []);
    return [...saw(STRING_KEY, "stringKeys"), ...saw(NUMBER_KEY, "numberKeys")];
  }

  #add(partition: number, pair: ByteWriter, keyEnd: number): void {
    const { rules } = this.#options;
    if (rules?.writeSortKey === undefined) {
      this.#spiller.add(partition, pair.block, keyEnd, pair.length);
      return;
    }
    const out = this.#reordered;
    out.length = 0;
    rules.writeSortKey(out, pair.block, keyEnd);
    const sortKeyEnd = out.length;
    if (keyEnd === pair.length || pair.block.bytes[keyEnd] !== ORIGINAL_KEY) {
      out.byte(ORIGINAL_KEY);
      out.int32(1 + keyEnd);
      out.byte(PLAIN_KEY);
      out.range(pair.block, 0, keyEnd);
    }
    out.range(pair.block, keyEnd, pair.length);
    this.#spiller.add(partition, out.block, sortKeyEnd, out.length);
  }

  #count(): void {
    const pair = this.#pair;
    if (pair.length > LIMITS.recordBytes + MIB) {
      throw new InvalidDataError(
        `the record is larger than ${LIMITS.recordBytes / MIB} MiB. Emit it in pieces.`,
      );
    }
    this.#counts.MAP_OUTPUT_RECORDS++;
    this.#counts.MAP_OUTPUT_BYTES += pair.length;
    this.#keyTags |= 1 << pair.block.bytes[0]!;
  }

  #partition(key: Key | undefined, keyEnd: number): number {
    const { reducers, partition, rules } = this.#options;
    const { block } = this.#pair;
    if (rules?.partition) return rules.partition(block, keyEnd);
    // Under groupBy the hash also checks the key, so it is taken even where it decides nothing.
    if (partition === undefined && reducers === 1 && !rules?.groupBy) return 0;
    if (partition === undefined) {
      return partitionOfHash(rules?.hash ? rules.hash(block, keyEnd) : hashKey(block, 0, keyEnd), reducers);
    }
    if (rules?.groupBy) rules.hash?.(block, keyEnd);
    const chosen = partition(
      groupKey(key === undefined ? decodeKey(block, 0, keyEnd) : key, rules),
      reducers,
    );
    if (typeof chosen === "number" && chosen >= 0 && chosen < reducers && Number.isInteger(chosen))
      return chosen;
    throw new RangeError(
      `partition returned ${String(chosen)}; it must return a whole number from 0 to ${reducers - 1}`,
    );
  }

  /** Returns whether the table took the record. */
  #fold(table: CombineTable, key: Key, keyEnd: number, value: number): boolean {
    const { block } = this.#pair;
    const known = table.size;
    const entry = table.entryOf(block, keyEnd, hashKey(block, 0, keyEnd));
    if (entry < 0) return false;
    this.#counts.COMBINE_INPUT_RECORDS++;
    if (entry === known) {
      table.partitions[entry] = this.#partition(key, keyEnd);
      table.totals[entry] = value;
      return true;
    }
    const total = this.#options.fold!(table.totals[entry], value);
    if (typeof total === "number") table.totals[entry] = total;
    else this.#closeTable(table, { entry, total });
    return true;
  }

  /** Moves the totals to the sort buffer, ahead of any later value of their keys. */
  #closeTable(table: CombineTable, changed?: { entry: number; total: unknown }): void {
    this.#table = undefined;
    const pair = new ByteWriter();
    for (let entry = 0; entry < table.size; entry++) {
      pair.length = 0;
      pair.range(table.keys, table.keyBounds[entry]!, table.keyBounds[entry + 1]!);
      const keyEnd = pair.length;
      encodeFolded(pair, entry === changed?.entry ? changed.total : table.totals[entry]);
      this.#add(table.partitions[entry]!, pair, keyEnd);
    }
    this.#counts.COMBINE_OUTPUT_RECORDS += table.size;
  }
}
