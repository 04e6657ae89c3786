/** Inputs that are large in an awkward way. */
import { createReadStream, createWriteStream, linkSync, mkdirSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gzipSync } from "node:zlib";
import type { Inputs } from "../inputs.ts";

const ZEROS_PER_MEMBER = 1e8;
/** Fewer than ext4 allows. */
const LINKS_PER_FILE = 50_000;

export function longLine(inputs: Inputs, characters: number): Promise<string> {
  return inputs.make(`line-${characters}`, (draft) =>
    writeFile(draft, [Buffer.alloc(characters, "ab "), "\n"]),
  );
}

export async function longLineInGzip(inputs: Inputs, characters: number): Promise<string> {
  const plain = await longLine(inputs, characters);
  return inputs.make(`line-${characters}.gz`, (draft) =>
    pipeline(createReadStream(plain), createGzip(), createWriteStream(draft)),
  );
}

export function gzipOfZeros(inputs: Inputs, plainBytes: number): Promise<string> {
  const members = Math.ceil(plainBytes / ZEROS_PER_MEMBER);
  return inputs.make(`zeros-${members}.gz`, (draft) =>
    writeFile(draft, Array(members).fill(gzipSync(Buffer.alloc(ZEROS_PER_MEMBER)))),
  );
}

/** The quote opens in line 3. */
export function unclosedQuote(inputs: Inputs, sizeBytes: number): Promise<string> {
  function* blocks(): Generator<Buffer> {
    yield Buffer.from('id,name\n1,a\n2,"b\n');
    const rows = Buffer.from(`3,${"x".repeat(61)}\n`.repeat(10_000));
    for (;;) yield rows;
  }
  return inputs.file("unclosed-quote", blocks, sizeBytes);
}

/** One folder of files that each hold a line of one character. They are hard links, which are quick to make. */
export function tinyFiles(inputs: Inputs, count: number): Promise<string> {
  return inputs.make(`tiny-files-${count}`, async (draft) => {
    mkdirSync(draft, { recursive: true });
    const pathOf = (number: number): string =>
      join(draft, `events-2026-03-02-${String(number).padStart(7, "0")}.log`);
    for (let number = 0; number < count; number++) {
      const original = number - (number % LINKS_PER_FILE);
      if (number === original) writeFileSync(pathOf(number), "a\n");
      else linkSync(pathOf(original), pathOf(number));
    }
  });
}
