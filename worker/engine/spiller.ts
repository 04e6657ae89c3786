import { join } from "node:path";
import type { BatchStream } from "./encoding/batch.ts";
import { Block } from "./encoding/block.ts";
import { recordSize, writeRecord } from "./encoding/record.ts";
import { withDefinitions } from "./layout-records.ts";
import { writeMapOutput } from "./map-output.ts";
import { MergePasses } from "./merge/merge-passes.ts";
import { RunFile } from "./merge/run-file.ts";
import type { FileSegment } from "./merge/segment.ts";
import { SortBuffer } from "./sort/sort-buffer.ts";
import type { Workspace } from "./workspace.ts";

/** Below this many spills, combining once more in the merge saves less than it costs. */
const MIN_SPILLS_TO_COMBINE = 3;

/** Turns a sorted stream into a shorter one. */
export type Combiner = (records: BatchStream) => BatchStream;

/** Takes a map's encoded records in any order and number, and leaves them sorted in one indexed file. */
export class Spiller {
  readonly #buffer: SortBuffer;
  readonly #combine: Combiner;
  readonly #workspace: Workspace;
  /** For each partition, its segments in the order of their spills. */
  readonly #segments: FileSegment[][];
  #file: RunFile | undefined;
  #spills = 0;

  constructor(memory: Block, partitions: number, combine: Combiner | undefined, workspace: Workspace) {
    this.#buffer = new SortBuffer(memory, partitions);
    this.#combine = combine ?? ((records) => records);
    this.#workspace = workspace;
    this.#segments = Array.from({ length: partitions }, () => []);
  }

  /** The key and the value lie one after the other at the start of `pair`. */
  add(partition: number, pair: Block, keyEnd: number, end: number): void {
    if (this.#buffer.add(partition, pair, keyEnd, end)) return;
    this.#spill();
    if (!this.#buffer.add(partition, pair, keyEnd, end)) this.#spillAlone(partition, pair, keyEnd, end);
  }

  /** Writes the map's output, and returns its digest. `definitions` are those of the layouts that its records use. */
  finish(path: string, definitions?: Buffer): number {
    const write = (batchesFor: (partition: number) => BatchStream): number =>
      writeMapOutput(
        path,
        this.#segments.length,
        (partition) => withDefinitions(batchesFor(partition), definitions),
        this.#workspace,
      );
    if (this.#spills === 0) return write(this.#drain());

    this.#spill();
    this.#file?.flush();
    // The sort buffer has served, and its memory becomes the merge's.
    const passes = new MergePasses(this.#buffer.block, this.#workspace);
    const merged = (partition: number): BatchStream => {
      const records = passes.merge(this.#segments[partition]!);
      return this.#spills >= MIN_SPILLS_TO_COMBINE ? this.#combine(records) : records;
    };
    const digest = write(merged);
    passes.close();
    this.#file?.discard();
    return digest;
  }

  #drain(): (partition: number) => BatchStream {
    const sorted = this.#buffer.drain();
    return (partition) => this.#combine(sorted(partition));
  }

  #spill(): void {
    if (this.#buffer.isEmpty) return;
    const recordsOf = this.#drain();
    for (let partition = 0; partition < this.#segments.length; partition++) {
      this.#append(partition, recordsOf(partition));
    }
    this.#spills++;
  }

  /** A record that is larger than the buffer is a sorted run by itself. */
  #spillAlone(partition: number, pair: Block, keyEnd: number, end: number): void {
    const block = Block.allocate(recordSize(keyEnd, end - keyEnd));
    writeRecord(pair, keyEnd, end, block, 0);
    const batches = [{ block, start: 0, end: block.bytes.length, records: 1 }];
    this.#append(partition, { nextBatch: () => batches.pop() });
    this.#spills++;
  }

  #append(partition: number, records: BatchStream): void {
    this.#file ??= new RunFile(join(this.#workspace.folder, "spills"), this.#workspace);
    const segment = this.#file.append(records);
    if (segment.sizeBytes > 0) this.#segments[partition]!.push(segment);
  }
}
