import { Random } from "./random.ts";

export const WORD_COUNT = `
export function map(line, ctx) {
  for (const word of line.split(/\\s+/)) if (word) ctx.emit(word, 1);
}
export const combine = (a, b) => a + b;
`;

/** Lines of made-up words, of which a few are frequent and most are rare. */
export function prose(seed: number, lines: number) {
  const random = new Random(seed);
  const word = () => `w${Math.floor(20_000 ** random.next()).toString(36)}`;
  return Array.from({ length: lines }, () => `${Array.from({ length: 8 }, word).join(" ")}\n`).join("");
}

/** The lines that a word count must give, sorted. */
export function countWords(texts: string[]) {
  const counts = new Map<string, number>();
  for (const word of texts.flatMap((text) => text.match(/\S+/g) ?? []))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].map(([word, count]) => `${word}\t${count}`).sort();
}
