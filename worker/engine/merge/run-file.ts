import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { KIB } from "../../../api/limits.ts";
import { Block, copyBytes } from "../encoding/block.ts";
import type { RecordStream } from "../encoding/record.ts";
import type { Workspace } from "../workspace.ts";
import type { FileSegment } from "./segment.ts";

const BUFFER_BYTES = 512 * KIB;

/** A local file of segments, written one after another. */
export class RunFile {
  readonly #path: string;
  readonly #fd: number;
  readonly #workspace: Workspace;
  readonly #buffer = Block.allocate(BUFFER_BYTES);
  #buffered = 0;
  #writtenBytes = 0;
  /** The checksum of the open segment covers the buffer up to `#checked`. */
  #crc = 0;
  #checked = 0;

  constructor(path: string, workspace: Workspace) {
    this.#path = path;
    this.#fd = openSync(path, "w+");
    this.#workspace = workspace;
  }

  /** The segment can be read after the next `flush`. */
  append(records: RecordStream): FileSegment {
    const offset = this.#writtenBytes + this.#buffered;
    this.#crc = 0;
    const count = this.#copy(records);
    this.#check();
    this.#workspace.counts.SPILLED_RECORDS += count;
    return { fd: this.#fd, offset, sizeBytes: this.#writtenBytes + this.#buffered - offset, crc: this.#crc };
  }

  #copy(records: RecordStream): number {
    const buffer = this.#buffer;
    let count = 0;
    for (let record = records.next(); record !== undefined; record = records.next()) {
      const sizeBytes = record.end - record.start;
      count++;
      if (this.#buffered + sizeBytes > BUFFER_BYTES) this.flush();
      if (sizeBytes > BUFFER_BYTES) {
        this.appendRaw(record.block.bytes.subarray(record.start, record.end));
      } else {
        copyBytes(record.block, record.start, record.end, buffer, this.#buffered);
        this.#buffered += sizeBytes;
      }
    }
    return count;
  }

  appendRaw(bytes: Uint8Array): void {
    this.flush();
    this.#crc = crc32(bytes, this.#crc);
    this.#write(bytes);
  }

  flush(): void {
    this.#check();
    this.#write(this.#buffer.bytes.subarray(0, this.#buffered));
    this.#buffered = 0;
    this.#checked = 0;
  }

  close(): void {
    closeSync(this.#fd);
  }

  discard(): void {
    this.close();
    rmSync(this.#path);
  }

  #check(): void {
    if (this.#checked === this.#buffered) return;
    this.#crc = crc32(this.#buffer.bytes.subarray(this.#checked, this.#buffered), this.#crc);
    this.#checked = this.#buffered;
  }

  #write(bytes: Uint8Array): void {
    writeFileSync(this.#fd, bytes);
    this.#writtenBytes += bytes.length;
    this.#workspace.progress.beat();
  }
}
