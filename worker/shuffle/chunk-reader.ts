/** The other end failed, as opposed to this worker's own disk. */
export class TransferError extends Error {}

/** Reads so many bytes at a time from a stream whose chunks fall anywhere. */
export class ChunkReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** Hands over the next `length` bytes in pieces, each with its place among them. */
  async read(length: number, take: (piece: Buffer, at: number) => void): Promise<void> {
    for (let at = 0; at < length; ) {
      if (this.#rest.length === 0) {
        const chunk = await this.#next();
        if (chunk.done) throw new TransferError("the reply ended early");
        this.#rest = chunk.value;
      }
      const piece = this.#rest.subarray(0, length - at);
      this.#rest = this.#rest.subarray(piece.length);
      take(piece, at);
      at += piece.length;
    }
  }

  /** Reads to the end, so that the connection can be used again. */
  async finish(): Promise<void> {
    while (!(await this.#next()).done);
  }

  #next(): Promise<IteratorResult<Buffer>> {
    return this.#chunks.next().catch(asTransferError);
  }
}

export function asTransferError(cause: unknown): never {
  throw new TransferError(cause instanceof Error ? cause.message : String(cause), { cause });
}
