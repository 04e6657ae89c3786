import type { MapContext, ReduceContext } from "mapreduce-operator";

export function map(click: { page: string }, ctx: MapContext): void {
  ctx.emit(click.page, 1);
}

export function combine(a: number, b: number): number {
  return a + b;
}

export function reduce(page: string, counts: Iterable<number>, ctx: ReduceContext): void {
  for (const visits of counts) ctx.write({ day: String(ctx.params.day), page, visits });
}
