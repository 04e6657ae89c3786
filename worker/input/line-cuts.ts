import { KIB } from "../../api/limits.ts";
import type { ByteSource } from "../formats/chunks.ts";

const LF = 0x0a;
const CR = 0x0d;

/** Where each run of so many lines starts, but for the first. It yields those of each block that it reads. */
export async function* lineCuts(source: ByteSource, linesPerSplit: number): AsyncGenerator<number[]> {
  const buffer = Buffer.allocUnsafe(256 * KIB);
  let position = 0;
  let lines = 0;
  let previous = 0;
  for (let count = await source.read(buffer); count > 0; count = await source.read(buffer)) {
    const cuts: number[] = [];
    for (let i = 0; i < count; i++) {
      const byte = buffer[i] ?? 0;
      const startsLine = previous === LF || (previous === CR && byte !== LF);
      if (startsLine && ++lines % linesPerSplit === 0) cuts.push(position + i);
      previous = byte;
    }
    position += count;
    yield cuts;
  }
}
