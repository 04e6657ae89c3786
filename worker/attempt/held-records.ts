/** Records that have to wait: for their folder's part to be written, or for an earlier call of `map` to end. */
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { MIB } from "../../api/limits.ts";
import { Block } from "../engine/encoding/block.ts";
import { ByteWriter } from "../engine/encoding/byte-writer.ts";
import { decodeValue } from "../engine/encoding/decode-value.ts";
import { encodeValue } from "../engine/encoding/encode-value.ts";
import { checkKey } from "../engine/encoding/key.ts";

const MEMORY_BYTES = 16 * MIB;
const KEPT_BYTES = 4096;
const HEADER_BYTES = 8;

/** The head of an emitted record is its key in an array, and that of a written row is its folder. */
type HeldPair = [head: unknown, data: unknown];

export interface Outlet {
  emit(key: unknown, value: unknown): unknown;
  write(row: unknown, folder?: string): unknown;
}

export function passOn([head, data]: HeldPair, to: Outlet): unknown {
  return Array.isArray(head) ? to.emit(head[0], data) : to.write(data, head as string | undefined);
}

/** The memory that any number of queues share, and the file that takes what does not fit. */
export class Spool {
  readonly #path: string;
  readonly #queues: HeldRecords[] = [];
  #fd: number | undefined;
  #fileBytes = 0;
  #memoryBytes = 0;

  constructor(path: string) {
    this.#path = path;
  }

  queue(): HeldRecords {
    const queue = new HeldRecords(this);
    this.#queues.push(queue);
    return queue;
  }

  account(changeBytes: number): void {
    this.#memoryBytes += changeBytes;
    if (changeBytes > 0 && this.#memoryBytes > MEMORY_BYTES) for (const queue of this.#queues) queue.spill();
  }

  store(bytes: Buffer): Extent {
    this.#fd ??= openSync(this.#path, "w+");
    writeFileSync(this.#fd, bytes);
    this.#fileBytes += bytes.length;
    return { offset: this.#fileBytes - bytes.length, sizeBytes: bytes.length };
  }

  load({ offset, sizeBytes }: Extent): Block {
    const block = Block.allocate(sizeBytes);
    if (readSync(this.#fd ?? -1, block.bytes, 0, sizeBytes, offset) === sizeBytes) return block;
    throw new Error("a spill on this worker's disk was cut short; check the node's disk");
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
  }
}

interface Extent {
  offset: number;
  sizeBytes: number;
}

/** A queue of copies, in the order in which they came. */
export class HeldRecords implements Outlet {
  readonly #spool: Spool;
  #extents: Extent[] = [];
  #out = new ByteWriter();
  /** Where the last whole pair ends. One that is refused half way is written over. */
  #length = 0;

  constructor(spool: Spool) {
    this.#spool = spool;
  }

  emit(key: unknown, value: unknown): void {
    checkKey(key);
    this.#add([key], value);
  }

  write(row: unknown, folder?: string): void {
    this.#add(folder, row);
  }

  spill(): void {
    if (this.#length > 0)
      this.#extents.push(this.#spool.store(this.#out.block.bytes.subarray(0, this.#length)));
    this.#empty();
  }

  /** Leaves the queue empty. Nothing may be added to it before the last pair is taken. With `isExact`, copied rows keep their digits and types. */
  *drain(isExact = false): Generator<HeldPair> {
    const extents = this.#extents;
    const { block } = this.#out;
    const length = this.#length;
    this.clear();
    for (const extent of extents) yield* pairsIn(this.#spool.load(extent), extent.sizeBytes, isExact);
    yield* pairsIn(block, length, isExact);
  }

  clear(): void {
    this.#extents = [];
    this.#empty();
  }

  #add(head: unknown, data: unknown): void {
    const out = this.#out;
    const start = this.#length;
    out.length = start;
    out.float64(0);
    encodeValue(out, head);
    out.block.view.setInt32(start, out.length - start);
    encodeValue(out, data);
    out.block.view.setInt32(start + 4, out.length - start);
    this.#length = out.length;
    this.#spool.account(out.length - start);
  }

  #empty(): void {
    this.#spool.account(-this.#length);
    this.#length = 0;
    if (this.#out.block.bytes.length > KEPT_BYTES) this.#out = new ByteWriter();
  }
}

function* pairsIn(block: Block, length: number, isExact: boolean): Generator<HeldPair> {
  for (let start = 0; start < length; ) {
    const middle = start + block.view.getInt32(start);
    const end = start + block.view.getInt32(start + 4);
    yield [decodeValue(block, start + HEADER_BYTES, middle), decodeValue(block, middle, end, isExact)];
    start = end;
  }
}
