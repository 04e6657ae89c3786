import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { KIB } from "../../../api/limits.ts";
import { Checksum } from "../checksum.ts";
import type { BatchStream } from "../encoding/batch.ts";
import { Block, copyBytes, type Stretch } from "../encoding/block.ts";
import type { Workspace } from "../workspace.ts";
import type { FileSegment } from "./segment.ts";

/** Small batches wait in a buffer, so that many small segments do not cost a system call each. */
const BUFFER_BYTES = 256 * KIB;
const UNBUFFERED_BYTES = 64 * KIB;

/** A local file of segments, written one after another. */
export class RunFile {
  readonly #path: string;
  readonly #fd: number;
  readonly #workspace: Workspace;
  readonly #buffer = Block.scratch(BUFFER_BYTES);
  #buffered = 0;
  #writtenBytes = 0;

  constructor(path: string, workspace: Workspace) {
    this.#path = path;
    this.#fd = openSync(path, "w+");
    this.#workspace = workspace;
  }

  /** The segment can be read after the next `flush`. */
  append(batches: BatchStream): FileSegment {
    const offset = this.#writtenBytes + this.#buffered;
    const checksum = new Checksum();
    for (let batch = batches.nextBatch(); batch; batch = batches.nextBatch()) {
      checksum.add(batch.block, batch.start, batch.end);
      this.#add(batch);
      this.#workspace.counts.SPILLED_RECORDS += batch.records;
    }
    const sizeBytes = this.#writtenBytes + this.#buffered - offset;
    return { fd: this.#fd, offset, sizeBytes, checksum: checksum.value };
  }

  appendRaw(bytes: Uint8Array): void {
    this.flush();
    this.#write(bytes);
  }

  flush(): void {
    this.#write(this.#buffer.bytes.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  close(): void {
    closeSync(this.#fd);
  }

  discard(): void {
    this.close();
    rmSync(this.#path);
  }

  #add({ block, start, end }: Stretch): void {
    if (end - start >= UNBUFFERED_BYTES) {
      this.appendRaw(block.bytes.subarray(start, end));
      return;
    }
    if (this.#buffered + end - start > BUFFER_BYTES) this.flush();
    copyBytes(block, start, end, this.#buffer, this.#buffered);
    this.#buffered += end - start;
  }

  #write(bytes: Uint8Array): void {
    writeFileSync(this.#fd, bytes);
    this.#writtenBytes += bytes.length;
    this.#workspace.progress.beat();
  }
}
