import { KIB } from "../../api/limits.ts";
import type { Source } from "../../storage/storage.ts";

const [LF, CR] = [0x0a, 0x0d];

/** Where each run of so many lines starts, but for the first. */
export async function* lineCuts(source: Pick<Source, "read">, linesPerSplit: number): AsyncGenerator<number> {
  const buffer = Buffer.allocUnsafe(256 * KIB);
  let [position, lines, previous] = [0, 0, 0];
  for (let count = await source.read(buffer); count > 0; count = await source.read(buffer)) {
    for (let i = 0; i < count; i++) {
      const byte = buffer[i] ?? 0;
      const startsLine = previous === LF || (previous === CR && byte !== LF);
      if (startsLine && ++lines % linesPerSplit === 0) yield position + i;
      previous = byte;
    }
    position += count;
  }
}
