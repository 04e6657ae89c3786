import type { MapContext, ReduceContext } from "mapreduce-operator";

interface Click {
  visitor: string;
  time: string;
  page: string;
}

interface Params {
  gapMinutes: number;
}

export function map({ visitor, time, page }: Click, ctx: MapContext): void {
  ctx.emit([visitor, Date.parse(time)], page);
}

/** `sort.groupBy` makes each visitor one group, and the rest of the key puts its clicks in order. */
export function reduce([visitor]: [string], pages: Iterable<string>, ctx: ReduceContext<Params>): void {
  let session: { visitor: string; start: Date; pages: string[] } | undefined;
  let lastMs = 0;
  for (const page of pages) {
    const [, timeMs] = ctx.key as [string, number];
    if (!session || timeMs - lastMs > ctx.params.gapMinutes * 60_000) {
      if (session) ctx.write(session);
      session = { visitor, start: new Date(timeMs), pages: [] };
    }
    session.pages.push(page);
    lastMs = timeMs;
  }
  if (session) ctx.write(session);
}
