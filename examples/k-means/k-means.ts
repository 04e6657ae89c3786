import type { Pair, ResultOf, Step } from "mapreduce-operator";

type Point = [x: number, y: number];

interface Sum {
  x: number;
  y: number;
  count: number;
}

let offered = 0;
const current = new Map<number, Point>();

/** The first `k` points become the first centres. Values arrive in input order, so no task need offer more. */
export const centres: Step<{
  input: Point;
  mapOutput: Pair<null, Point>;
  output: Pair<number, Point>;
  params: { k: number };
}> = {
  setup() {
    offered = 0;
  },
  map(point, ctx) {
    if (offered < ctx.params.k) ctx.emit(null, point);
    offered++;
  },
  reduce(_, points, ctx) {
    const first = [...points].slice(0, ctx.params.k);
    for (const [id, point] of first.entries()) ctx.emit(id, point);
  },
};

/** Moves each centre to the mean of the points that are nearest to it. A centre without points is dropped. */
export const refine: Step<{
  input: Point;
  broadcast: { centres: ResultOf<typeof centres> };
  mapOutput: Pair<number, Sum>;
  output: ResultOf<typeof centres>;
}> = {
  async setup(ctx) {
    current.clear();
    for await (const { key, value } of ctx.read("centres")) current.set(key, value);
  },
  map([x, y], ctx) {
    ctx.emit(nearestTo(x, y), { x, y, count: 1 });
  },
  combine: (a, b) => ({ x: a.x + b.x, y: a.y + b.y, count: a.count + b.count }),
  reduce(id, sums, ctx) {
    // After `combine`, there is one sum.
    for (const { x, y, count } of sums) {
      const mean: Point = [x / count, y / count];
      const before = current.get(id);
      if (mean[0] !== before?.[0] || mean[1] !== before[1]) ctx.count("moved");
      ctx.emit(id, mean);
    }
  },
};

function nearestTo(x: number, y: number): number {
  let nearest = { id: 0, distance: Number.POSITIVE_INFINITY };
  for (const [id, centre] of current) {
    const distance = Math.hypot(x - centre[0], y - centre[1]);
    if (distance < nearest.distance) nearest = { id, distance };
  }
  return nearest.id;
}
