import { MIB } from "../../../../api/limits.ts";

/** LZMA's odds depend on the lowest four bits of a position, so bytes are dropped only in multiples of this. */
const ALIGNMENT = 16;
/** No chunk unpacks to more. */
const CHUNK_BYTES = 2 * MIB;

/** The bytes that were unpacked last, which matches copy from. It grows with them, so a small file needs little. */
export class Dictionary {
  bytes: Buffer = Buffer.alloc(0);
  end = 0;
  /** How far back a match may reach. */
  readonly reachBytes: number;

  constructor(reachBytes: number) {
    this.reachBytes = reachBytes;
  }

  makeRoom(count: number): void {
    if (this.end + count <= this.bytes.length) return;
    const spare = Math.max(this.end - this.reachBytes, 0);
    const kept = this.bytes.subarray(spare - (spare % ALIGNMENT), this.end);
    // With a quarter more than it must hold, it moves its bytes seldom.
    const fullBytes = Math.ceil(1.25 * this.reachBytes) + CHUNK_BYTES;
    const wanted = kept.length + count;
    // Pages that are never written cost nothing, so past one chunk it takes its full size at once.
    if (this.bytes.length < fullBytes) this.bytes = Buffer.allocUnsafe(this.end === 0 ? wanted : fullBytes);
    this.end = kept.copy(this.bytes);
  }
}
