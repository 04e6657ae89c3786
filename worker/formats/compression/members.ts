import type { Transform } from "node:stream";
import type { Zlib } from "node:zlib";
import { KIB } from "../../../api/limits.ts";
import type { Chunks } from "../chunks.ts";

type Engine = Transform & Zlib;

export const ENGINE_OPTIONS = { chunkSize: 256 * KIB };

/**
 * Unpacks one member after another. By themselves Node's streams stop in silence after the first member of deflate
 * or zstd, and take a cut zstd frame for a whole one. So a zero follows the input: a whole member leaves it unread.
 */
export async function* unpackMembers(
  packed: Chunks,
  createEngine: (head: Uint8Array) => Engine,
): AsyncGenerator<Uint8Array> {
  const input = new Input(endingInZero(packed));
  while (await input.skipPadding()) {
    const engine = createEngine(input.rest);
    const fed = feed(engine, input).catch((error: Error) => engine.destroy(error));
    yield* engine;
    await fed;
  }
}

/** Writes to the engine until it leaves something unread, which is the start of the next member. */
async function feed(engine: Engine, input: Input): Promise<void> {
  for (let fedBytes = 0; engine.bytesWritten === fedBytes; ) {
    if (!(await input.load())) throw new Error("it ends early");
    const chunk = input.rest;
    fedBytes += chunk.length;
    // Not the write's callback alone, which never comes if the engine is closed first.
    await new Promise<void>((resolve) => {
      engine.once("close", resolve).write(chunk, () => {
        engine.off("close", resolve);
        resolve();
      });
    });
    input.rest = chunk.subarray(chunk.length - (fedBytes - engine.bytesWritten));
  }
}

class Input {
  rest: Uint8Array = new Uint8Array();
  readonly #chunks: AsyncIterator<Uint8Array>;

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** Both return false at the end of the input. */
  async load(): Promise<boolean> {
    if (this.rest.length === 0) this.rest = (await this.#chunks.next()).value ?? this.rest;
    return this.rest.length > 0;
  }

  async skipPadding(): Promise<boolean> {
    while (await this.load()) {
      const start = this.rest.findIndex((byte) => byte !== 0);
      this.rest = this.rest.subarray(start < 0 ? this.rest.length : start);
      if (start >= 0) return true;
    }
    return false;
  }
}

async function* endingInZero(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let held: Uint8Array | undefined;
  for await (const chunk of chunks) {
    if (held) yield held;
    held = chunk;
  }
  if (held) yield Buffer.concat([held, Buffer.of(0)]);
}
