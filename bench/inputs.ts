/** The seeded inputs. Each generator yields blocks of whole lines, and most go on for ever. */
import { createCipheriv } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { Random } from "../test/harness/random.ts";

const LF = 0x0a;
const LINE_BYTES = 100;
const BLOCK_LINES = 10_000;
const VOCABULARY = 1_000_000;
const WORDS_PER_LINE = 12;
const LINKS_PER_PAGE = 10;
const BLOCK_DOCUMENTS = 200;
const DOCUMENT_VOCABULARY = 50_000;

export type Blocks = Iterable<Buffer>;
export type KeyShape = "random" | "shared-prefix" | "hot-key";

/** Lines of 99 printable characters. A cipher with a fixed key is a seeded generator that is fast enough. */
export function* randomLines(shape: KeyShape): Generator<Buffer> {
  const random = createCipheriv("aes-128-ctr", Buffer.alloc(16, 1), Buffer.alloc(16));
  for (;;) {
    const bytes = random.update(Buffer.alloc(BLOCK_LINES * LINE_BYTES));
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    for (let i = 0; i < words.length; i++) words[i] = ((words[i] ?? 0) & 0x3f3f3f3f) + 0x30303030;
    for (let at = 0; at < bytes.length; at += LINE_BYTES) {
      if (shape === "shared-prefix") bytes.fill("https://example.com/", at, at + 40);
      if (shape === "hot-key" && (bytes[at + 50] ?? 0) & 1) bytes.fill("H", at, at + LINE_BYTES);
      bytes[at + LINE_BYTES - 1] = LF;
    }
    yield bytes;
  }
}

/** A million words, of which the nth is used 1/n as often as the first. Rare words are longer. */
export function* zipfText(): Generator<Buffer> {
  const random = new Random(2);
  const letter = (): string => String.fromCharCode(random.between(0x61, 0x7a));
  const words = Array.from({ length: VOCABULARY }, (_, rank) =>
    Array.from({ length: Math.ceil(Math.log10(rank + 2)) + random.between(1, 4) }, letter).join(""),
  );
  for (;;) {
    let text = "";
    for (let i = 1; i <= BLOCK_LINES; i++) {
      text += words[Math.floor(VOCABULARY ** random.next()) - 1];
      text += i % WORDS_PER_LINE === 0 || i === BLOCK_LINES ? "\n" : " ";
    }
    yield Buffer.from(text);
  }
}

/** Pages of a few kB, with long and short lines, quotes, and letters beyond ASCII. One in ten nearly repeats another. */
export function* documents(): Generator<Buffer> {
  const random = new Random(6);
  const letters = "abcdefghijklmnopqrstuvwxyz".repeat(4).concat('éøß’"語');
  const letter = (): string => letters.charAt(random.between(0, letters.length - 1));
  const words = Array.from({ length: DOCUMENT_VOCABULARY }, () =>
    Array.from({ length: random.between(2, 9) }, letter).join(""),
  );
  const word = (): string | undefined => words[Math.floor(DOCUMENT_VOCABULARY ** random.next()) - 1];
  const line = (): string =>
    Array.from({ length: random.chance(0.3) ? random.between(1, 4) : random.between(10, 80) }, word).join(
      " ",
    );
  let text = "";
  const document = (number: number): object => {
    const repeats = number > 0 && random.chance(0.1);
    text = repeats ? `${text} ${word()}` : Array.from({ length: random.between(4, 30) }, line).join("\n");
    return { id: `page-${String(number).padStart(9, "0")}`, url: `https://example.com/${number}`, text };
  };
  for (let first = 0; ; first += BLOCK_DOCUMENTS)
    yield jsonLines(BLOCK_DOCUMENTS, (i) => document(first + i));
}

export function* orders(customerCount: number): Generator<Buffer> {
  const random = new Random(3);
  const order = (id: number): object => ({
    id,
    customer: `c${random.between(1, customerCount)}`,
    item: `item-${random.between(1, 50_000)}`,
    cents: random.between(1, 100_000),
    day: `2024-0${random.between(1, 9)}-${random.between(10, 28)}`,
    gift: random.chance(0.1),
  });
  for (let first = 0; ; first += BLOCK_LINES) yield jsonLines(BLOCK_LINES, (i) => order(first + i));
}

export function customers(count: number): Blocks {
  const random = new Random(4);
  return [jsonLines(count, (i) => ({ customer: `c${i + 1}`, city: `city-${random.between(1, 5000)}` }))];
}

/**
 * Lines of a page, a tab and a page that it links to, sorted by the first. As on the web, the numbers of links in and
 * out follow power laws. Each page also links to the next, so every page has a link in and a link out.
 */
export function* edges(count: number): Generator<Buffer> {
  const random = new Random(5);
  const pages = Math.ceil(count / LINKS_PER_PAGE);
  // A large prime scatters the favoured pages over all numbers.
  const favouredPage = (skew: number, prime: number): number =>
    (Math.floor(pages * random.next() ** skew) * prime) % pages;
  const sources = Int32Array.from({ length: count - pages }, () => favouredPage(2, 15_485_863)).sort();
  let next = 0;
  let text = "";
  for (let page = 0; page < pages; page++) {
    text += `${page}\t${(page + 1) % pages}\n`;
    for (; sources[next] === page; next++) text += `${page}\t${favouredPage(3, 32_452_843)}\n`;
    if (text.length < BLOCK_LINES * LINE_BYTES && page < pages - 1) continue;
    yield Buffer.from(text);
    text = "";
  }
}

function jsonLines(length: number, rowAt: (i: number) => object): Buffer {
  return Buffer.from(Array.from({ length }, (_, i) => `${JSON.stringify(rowAt(i))}\n`).join(""));
}

/** Ends at the first line end from `sizeBytes` on. */
function* upTo(blocks: Blocks, sizeBytes: number): Generator<Buffer> {
  let left = sizeBytes;
  for (const block of blocks) {
    yield block.length > left ? block.subarray(0, block.indexOf(LF, left - 1) + 1) : block;
    left -= block.length;
    if (left <= 0) return;
  }
}

/** Inputs that an earlier round left in the folder are used again. */
export class Inputs {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  file(name: string, blocks: () => Blocks, sizeBytes: number): Promise<string> {
    return this.make(`${name}-${sizeBytes}`, async (draft) => {
      const file = await open(draft, "w");
      for (const block of upTo(blocks(), sizeBytes)) await file.writeFile(block);
      await file.sync();
      await file.close();
    });
  }

  /** The same bytes as `file` gives, in many files. */
  files(name: string, blocks: () => Blocks, sizeBytes: number, fileBytes: number): Promise<string> {
    return this.make(`${name}-${sizeBytes}-in-${fileBytes}`, async (draft) => {
      mkdirSync(draft, { recursive: true });
      const all = Buffer.concat([...upTo(blocks(), sizeBytes)]);
      for (let start = 0, number = 1; start < all.length; number++) {
        const end = all.indexOf(LF, number * fileBytes - 1) + 1 || all.length;
        writeFileSync(join(draft, String(number).padStart(6, "0")), all.subarray(start, end));
        start = end;
      }
    });
  }

  /** `write` makes a file or a folder, which then gets this name. */
  async make(name: string, write: (draft: string) => Promise<void>): Promise<string> {
    const path = join(this.#folder, name);
    if (existsSync(path)) return path;
    await write(`${path}.draft`);
    renameSync(`${path}.draft`, path);
    return path;
  }
}
