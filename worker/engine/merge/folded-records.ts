import { isPermanent, permanent } from "../../../api/job-error.ts";
import { KIB } from "../../../api/limits.ts";
import { Block } from "../encoding/block.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import { InvalidDataError } from "../encoding/data.ts";
import { encodeValue } from "../encoding/encode-value.ts";
import type { LayoutCatalog } from "../encoding/layouts.ts";
import { type RecordStream, RecordView, recordSize, writeRecord } from "../encoding/record.ts";
import { isTuple } from "../encoding/tuple.ts";
import type { Workspace } from "../workspace.ts";
import { BalancedFold, type Fold } from "./balanced-fold.ts";

/** One stream is folded at a time. */
const HELD = Block.fixed(16 * KIB);
const PAIR = Block.fixed(16 * KIB);

/** Encodes what `combine` returned. The error is not one that a module may catch, since values are lost. */
export function encodeFolded(out: ByteWriter, value: unknown, layouts?: LayoutCatalog): void {
  try {
    if (value === undefined) throw new InvalidDataError("it returned nothing. Return the combined value.");
    encodeValue(out, value, layouts);
  } catch (error) {
    if (!(error instanceof InvalidDataError)) throw error;
    const failure = new Error(`combine: ${error.message}`);
    throw isPermanent(error) ? permanent(failure) : failure;
  }
}

/** A sorted stream in which each run of equal keys is folded into one record. */
export class FoldedRecords implements RecordStream {
  readonly #source: RecordStream;
  readonly #fold: Fold;
  readonly #balanced: BalancedFold;
  readonly #workspace: Workspace;
  readonly #layouts: LayoutCatalog | undefined;
  readonly #held = new ByteWriter(HELD);
  readonly #pair = new ByteWriter(PAIR);
  readonly #record = new RecordView();
  #ahead: RecordView | undefined;

  constructor(source: RecordStream, fold: Fold, workspace: Workspace, layouts?: LayoutCatalog) {
    this.#layouts = layouts;
    this.#source = source;
    this.#fold = fold;
    this.#balanced = new BalancedFold(fold);
    this.#workspace = workspace;
    this.#ahead = source.next();
  }

  next(): RecordView | undefined {
    const first = this.#ahead;
    if (first === undefined) return undefined;
    const { counts } = this.#workspace;
    const record = this.#record;
    this.#held.clear();
    this.#held.range(first.block, first.start, first.end);
    record.moveTo(this.#held.block, 0);
    counts.COMBINE_INPUT_RECORDS++;
    counts.COMBINE_OUTPUT_RECORDS++;

    const second = this.#nextOfKey();
    if (second === undefined) return record;
    const total = this.#foldFrom(second);
    // Records without a value may fold into one without a value.
    if (total !== undefined || record.contentStart !== record.end) this.#setValue(total);
    return record;
  }

  #foldFrom(second: RecordView): unknown {
    let total = this.#record.value();
    let next: RecordView | undefined = second;
    // A tuple is small, so from left to right is the quickest way.
    for (; next && isTuple(total); next = this.#nextOfKey()) total = this.#fold(total, next.value());
    if (next === undefined) return total;

    const balanced = this.#balanced;
    balanced.add(total, this.#record.end - this.#record.valueStart);
    for (; next; next = this.#nextOfKey()) balanced.add(next.value(), next.end - next.valueStart);
    return balanced.take();
  }

  /** Undefined at the end of the held record's key. */
  #nextOfKey(): RecordView | undefined {
    const { block, keyStart, keyEnd } = this.#record;
    const ahead = this.#source.next();
    if (!ahead?.hasKey(block, keyStart, keyEnd)) {
      this.#ahead = ahead;
      return undefined;
    }
    this.#workspace.counts.COMBINE_INPUT_RECORDS++;
    this.#workspace.progress.beat();
    return ahead;
  }

  #setValue(value: unknown): void {
    const record = this.#record;
    const pair = this.#pair;
    pair.clear();
    pair.range(record.block, record.keyStart, record.keyEnd);
    const keyLength = pair.length;
    pair.range(record.block, record.valueStart, record.contentStart);
    encodeFolded(pair, value, this.#layouts);
    this.#held.clear();
    this.#held.reserve(recordSize(keyLength, pair.length - keyLength));
    writeRecord(pair.block, keyLength, pair.length, this.#held.block, 0);
    record.moveTo(this.#held.block, 0);
  }
}
