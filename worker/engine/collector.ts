import { permanent } from "../../api/job-error.ts";
import { KIB, LIMITS, MAX_ENCODED_RECORD_BYTES, MIB } from "../../api/limits.ts";
import type { Key } from "../../api/module.ts";
import type { Observation } from "../../platform/protocol/task.ts";
import type { Counts } from "./counts.ts";
import { type BatchStream, batchesOf, UnbatchedRecords } from "./encoding/batch.ts";
import { Block } from "./encoding/block.ts";
import { ByteWriter } from "./encoding/byte-writer.ts";
import { InvalidDataError } from "./encoding/data.ts";
import { encodeOriginalKey, encodeValue } from "./encoding/encode-value.ts";
import { decodeKey, encodeKey, NUMBER_KEY, STRING_KEY } from "./encoding/key.ts";
import { LayoutCatalog } from "./encoding/layouts.ts";
import { tupleFormOf } from "./encoding/tuple.ts";
import { BYTES_VALUE, ORIGINAL_KEY, PLAIN_KEY, TEXT_VALUE } from "./encoding/value-tags.ts";
import type { Field } from "./field.ts";
import type { Fold } from "./merge/balanced-fold.ts";
import { encodeFolded, FoldedRecords } from "./merge/folded-records.ts";
import { groupKey, type KeyRules } from "./sort/key-rules.ts";
import { hashKey, partitionOfHash } from "./sort/partition.ts";
import { MAX_TABLE_BYTES, MAX_TABLE_KEY_BYTES, TableCombiner } from "./sort/table-combiner.ts";
import { Spiller } from "./spiller.ts";
import type { Workspace } from "./workspace.ts";

/** Of the memory, where there is a combiner. */
const TABLE_SHARE = 1 / 4;
const PAIR_BYTES = 64 * KIB;
/** In place of a partition that follows from the key's hash, and is only worked out for a record that leaves the table. */
const BY_HASH = -1;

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
  readonly #layouts: LayoutCatalog;
  readonly #pair = new ByteWriter(Block.scratch(PAIR_BYTES));
  readonly #reordered = new ByteWriter(Block.scratch(PAIR_BYTES));
  /** The first record decides whether there is a combiner, and for what form. Until then, this is its memory. */
  #tableMemory: Block | undefined;
  #combiner: TableCombiner | undefined;
  /** The same, if it may be given strings as they are. */
  #textCombiner: TableCombiner | undefined;
  #hasBypassedTable = false;
  #isFinishing = false;
  /** One bit for each type of key that was seen. */
  #keyTags = 0;

  constructor(options: CollectorOptions, workspace: Workspace) {
    const { memory, reducers, fold } = options;
    this.#options = options;
    this.#counts = workspace.counts;
    this.#layouts = new LayoutCatalog(reducers);
    if (workspace.resumesVersion1) this.#layouts.close();
    const tableBytes = fold ? Math.min(TABLE_SHARE * memory.bytes.length, MAX_TABLE_BYTES) & ~15 : 0;
    this.#spiller = new Spiller(
      memory.slice(tableBytes, memory.bytes.length),
      reducers,
      fold && ((records) => this.#fold(records, fold, workspace)),
      workspace,
    );
    this.#tableMemory = fold && memory.slice(0, tableBytes);
  }

  emit(key: unknown, value: unknown): void {
    if (typeof key !== "string" || !this.#combineText(key, value)) this.#encode(key, value);
  }

  #combineText(key: string, value: unknown): boolean {
    const combiner = this.#textCombiner;
    const tupleBytes = combiner?.isOpen ? combiner.stage(value) : 0;
    if (tupleBytes === 0 || !combiner?.addText(BY_HASH, key)) return false;
    this.#counts.MAP_OUTPUT_RECORDS++;
    this.#counts.MAP_OUTPUT_BYTES += 1 + key.length + tupleBytes;
    return true;
  }

  #encode(key: unknown, value: unknown): void {
    const pair = this.#pair;
    pair.clear();
    const isExact = encodeKey(pair, key);
    const keyEnd = pair.length;
    if (this.#tableMemory) this.#chooseCombiner(this.#tableMemory, key, value);
    const combiner = this.#combiner;
    const tupleBytes = isExact && combiner?.isOpen ? combiner.stage(value) : 0;
    if (tupleBytes > 0 && keyEnd <= MAX_TABLE_KEY_BYTES) {
      this.#count(keyEnd + tupleBytes);
      combiner?.add(this.#partition(key as Key, keyEnd), pair.block, keyEnd);
      return;
    }
    if (!isExact) encodeOriginalKey(pair, key);
    encodeValue(pair, value, this.#layouts);
    this.#count(pair.length);
    if (tupleBytes === 0 && combiner?.isOpen) combiner.close();
    this.#hasBypassedTable = true;
    this.#add(this.#partition(key as Key, keyEnd), pair, keyEnd);
  }

  put(key: Field, value: Field): void {
    this.#tableMemory = undefined;
    this.#hasBypassedTable = true;
    if (this.#combiner?.isOpen) this.#combiner.close();
    const pair = this.#pair;
    pair.clear();
    key.encodeAsKey(pair);
    const keyEnd = pair.length;
    if (value.kind !== "absent") {
      pair.byte(value.kind === "bytes" ? BYTES_VALUE : TEXT_VALUE);
      pair.range(value.block, value.start, value.end);
    }
    this.#count(pair.length);
    this.#add(this.#partition(undefined, keyEnd), pair, keyEnd);
  }

  /** Writes the map's output, and returns its digest. */
  finish(path: string): number {
    this.#combiner?.close();
    this.#isFinishing = true;
    return this.#spiller.finish(path, this.#layouts.close());
  }

  get observations(): Observation[] {
    const saw = (tag: number, name: Observation): Observation[] => (this.#keyTags & (1 << tag) ? [name] : []);
    return [...saw(STRING_KEY, "stringKeys"), ...saw(NUMBER_KEY, "numberKeys")];
  }

  #fold(records: BatchStream, fold: Fold, workspace: Workspace): BatchStream {
    // Keys that differ in the table can still have one sort key.
    const areKeysDistinct = this.#isFinishing && this.#combiner?.hasTotalsOnly && !this.#hasBypassedTable;
    if (areKeysDistinct && !this.#options.rules?.writeSortKey) return records;
    return batchesOf(new FoldedRecords(new UnbatchedRecords(records), fold, workspace, this.#layouts));
  }

  #chooseCombiner(memory: Block, firstKey: unknown, firstValue: unknown): void {
    const { fold, partition, rules } = this.#options;
    const form = tupleFormOf(firstValue);
    this.#tableMemory = undefined;
    this.#combiner =
      fold && form && new TableCombiner(memory, form, fold, this.#passTotal.bind(this), this.#counts);
    const isByHash = !partition && !rules?.partition && !rules?.hash;
    if (isByHash && typeof firstKey === "string") this.#textCombiner = this.#combiner;
  }

  #passTotal(partition: number, pair: ByteWriter, total: unknown): void {
    const keyEnd = pair.length;
    encodeFolded(pair, total, this.#layouts);
    this.#add(partition, pair, keyEnd);
  }

  #add(chosen: number, pair: ByteWriter, keyEnd: number): void {
    const { rules, reducers } = this.#options;
    const partition = chosen === BY_HASH ? partitionOfHash(hashKey(pair.block, 0, keyEnd), reducers) : chosen;
    if (rules?.writeSortKey === undefined) {
      this.#spiller.add(partition, pair.block, keyEnd, pair.length);
      return;
    }
    const out = this.#reordered;
    out.clear();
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

  #count(sizeBytes: number): void {
    if (sizeBytes > MAX_ENCODED_RECORD_BYTES) {
      throw permanent(
        new InvalidDataError(`the record is larger than ${LIMITS.recordBytes / MIB} MiB. Emit it in pieces.`),
      );
    }
    this.#counts.MAP_OUTPUT_RECORDS++;
    this.#counts.MAP_OUTPUT_BYTES += sizeBytes;
    this.#keyTags |= 1 << this.#pair.block.bytes[0]!;
  }

  #partition(key: Key | undefined, keyEnd: number): number {
    const { reducers, partition, rules } = this.#options;
    const { block } = this.#pair;
    if (rules?.partition) return rules.partition(block, keyEnd);
    // Under groupBy the hash also checks the key, so it is taken even where it decides nothing.
    if (partition === undefined && reducers === 1 && !rules?.groupBy) return 0;
    if (partition === undefined)
      return rules?.hash ? partitionOfHash(rules.hash(block, keyEnd), reducers) : BY_HASH;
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
}
