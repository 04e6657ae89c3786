import type { MapContext } from "mapreduce-operator";

export function map(line: string, ctx: MapContext): void {
  for (const word of line.toLowerCase().match(/\p{L}+/gu) ?? []) ctx.emit(word, 1);
}

export const combine = (a: number, b: number): number => a + b;
