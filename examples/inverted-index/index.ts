import { basename } from "node:path";
import type { MapContext, ReduceContext } from "mapreduce-operator";

export function map(text: string, ctx: MapContext): void {
  for (const word of new Set(text.toLowerCase().match(/\p{L}+/gu))) ctx.emit(word, basename(ctx.input.path));
}

/** Values arrive in input order, so each list is sorted already. */
export function reduce(word: string, documents: Iterable<string>, ctx: ReduceContext): void {
  ctx.write({ word, documents: [...documents] });
}
