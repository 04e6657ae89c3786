import { crc32, deflateSync } from "node:zlib";
import { permanent } from "../../../api/job-error.ts";
import { KIB, LIMITS, MAX_ENCODED_RECORD_BYTES, MIB } from "../../../api/limits.ts";
import type { OutputSpec } from "../../../api/spec/output.ts";
import type { Block } from "../../engine/encoding/block.ts";
import { ByteWriter } from "../../engine/encoding/byte-writer.ts";
import { InvalidDataError } from "../../engine/encoding/data.ts";
import { encodeValue, needsExactTags } from "../../engine/encoding/encode-value.ts";
import { BYTES_KEY, STRING_KEY } from "../../engine/encoding/key.ts";
import { type RecordView, recordSize, writeRecord } from "../../engine/encoding/record.ts";
import { BYTES_VALUE, PLAIN_KEY, TEXT_VALUE } from "../../engine/encoding/value-tags.ts";
import type { Field } from "../../engine/field.ts";
import { zstdFrame } from "../compression/compress.ts";
import type { FormatWriter, Send } from "../format-writer.ts";
import { encodeIndex, type Index, type RecordsCodec, signatureOf, type Version } from "./layout.ts";

const BLOCK_BYTES = 512 * KIB;

const PACKERS: Record<RecordsCodec, (bytes: Uint8Array) => Uint8Array> = {
  none: (bytes) => bytes,
  deflate: (bytes) => deflateSync(bytes),
  zstd: zstdFrame,
};

interface RecordsOptions {
  compression?: OutputSpec["compression"];
  /** The rows may hold exact values. */
  isCopy?: boolean | undefined;
  blockBytes?: number;
}

/** A key is stored as a value is, which keeps its types. A row's key has no bytes. */
export class RecordsWriter implements FormatWriter {
  readonly #send: Send;
  readonly #isCopy: boolean;
  #version: Version = 1;
  readonly #index: Index;
  readonly #blockBytes: number;
  readonly #pair = new ByteWriter();
  readonly #block = new ByteWriter();

  constructor(
    send: Send,
    { compression = "none", isCopy = false, blockBytes = BLOCK_BYTES }: RecordsOptions = {},
  ) {
    this.#send = send;
    this.#isCopy = isCopy;
    this.#index = {
      codec: compression === "none" || compression === "zstd" ? compression : "deflate",
      blocks: [],
    };
    this.#blockBytes = blockBytes;
  }

  emit(key: unknown, value: unknown): void {
    const pair = this.#pair;
    pair.length = 0;
    encodeValue(pair, key);
    const keyEnd = pair.length;
    encodeValue(pair, value);
    this.#add(keyEnd);
  }

  write(row: unknown): void {
    this.#pair.length = 0;
    encodeValue(this.#pair, row);
    if (this.#isCopy && this.#version === 1 && needsExactTags(row)) this.#version = 2;
    this.#add(0);
  }

  put(key: Field, value: Field): void {
    this.#pair.length = 0;
    this.#field(key);
    const keyEnd = this.#pair.length;
    this.#field(value);
    this.#add(keyEnd);
  }

  /** Only a key that is neither text nor bytes is decoded, and a value that may hold what other jobs cannot read. */
  copy(record: RecordView): void {
    const { block, valueStart, contentStart } = record;
    const pair = this.#pair;
    pair.length = 0;
    const isCopied =
      contentStart === valueStart
        ? this.#plainKey(block, record.keyStart, record.keyEnd)
        : block.bytes[valueStart + 5] === PLAIN_KEY && this.#plainKey(block, valueStart + 6, contentStart);
    if (!isCopied) encodeValue(pair, record.key());
    const keyEnd = pair.length;
    if (record.mayHavePrivateTags) encodeValue(pair, record.value(true));
    else pair.range(block, contentStart, record.end);
    this.#add(keyEnd);
  }

  close(): void {
    if (this.#block.length > 0) this.#flush();
    this.#signIfFirst();
    this.#send(encodeIndex(this.#index, this.#version));
  }

  #plainKey(block: Block, start: number, end: number): boolean {
    const tag = block.bytes[start];
    if (tag !== STRING_KEY && tag !== BYTES_KEY) return false;
    this.#pair.byte(tag === STRING_KEY ? TEXT_VALUE : BYTES_VALUE);
    this.#pair.range(block, start + 1, end);
    return true;
  }

  #field(field: Field): void {
    if (field.kind === "text" || field.kind === "bytes") {
      this.#pair.byte(field.kind === "text" ? TEXT_VALUE : BYTES_VALUE);
      this.#pair.range(field.block, field.start, field.end);
    } else {
      encodeValue(this.#pair, field.toData());
    }
  }

  #add(keyEnd: number): void {
    const pair = this.#pair;
    const out = this.#block;
    if (pair.length > MAX_ENCODED_RECORD_BYTES) {
      throw permanent(new InvalidDataError(`the record is larger than ${LIMITS.recordBytes / MIB} MiB`));
    }
    const sizeBytes = recordSize(keyEnd, pair.length - keyEnd);
    out.reserve(sizeBytes);
    writeRecord(pair.block, keyEnd, pair.length, out.block, out.length);
    out.length += sizeBytes;
    if (out.length >= this.#blockBytes) this.#flush();
  }

  #signIfFirst(): void {
    if (this.#index.blocks.length === 0) this.#send(signatureOf(this.#version));
  }

  #flush(): void {
    this.#signIfFirst();
    const plain = this.#block.written();
    const stored = PACKERS[this.#index.codec](plain);
    this.#index.blocks.push({
      storedBytes: stored.length,
      plainBytes: plain.length,
      checksum: crc32(stored),
    });
    this.#send(stored);
    this.#block.length = 0;
  }
}
