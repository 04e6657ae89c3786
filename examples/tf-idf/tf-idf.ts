import { basename } from "node:path";
import type { Pair, ResultOf, Step } from "mapreduce-operator";

/** For each word of a document, its share of that document's words. */
export const terms: Step<{
  mapOutput: Pair<[document: string, word: string], number>;
  group: [document: string];
  output: Pair<string, { document: string; frequency: number }>;
}> = {
  map(line, ctx) {
    const document = basename(ctx.input.path);
    for (const [word] of line.toLowerCase().matchAll(/\p{L}+/gu)) ctx.emit([document, word], 1);
  },
  combine: (a, b) => a + b,
  reduce([document], counts, ctx) {
    const countOfWord = new Map<string, number>();
    let total = 0;
    for (const count of counts) {
      countOfWord.set(ctx.key[1], count);
      total += count;
    }
    for (const [word, count] of countOfWord) ctx.emit(word, { document, frequency: count / total });
    ctx.count("documents");
  },
};

/** It needs no `map`, since the pairs of `terms` already have the word as their key. */
export const scores: Step<{
  mapOutput: ResultOf<typeof terms>;
  row: { word: string; document: string; score: number };
}> = {
  reduce(word, values, ctx) {
    const uses = [...values];
    const rarity = Math.log((ctx.counters.terms?.documents ?? 0) / uses.length);
    for (const { document, frequency } of uses) ctx.write({ word, document, score: frequency * rarity });
  },
};
