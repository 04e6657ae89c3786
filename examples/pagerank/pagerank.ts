import type { Pair, ResultOf, Step } from "mapreduce-operator";

interface Page {
  /** The ranks of all pages average 1. */
  rank: number;
  targets: string[];
}

/** Each line is a link: two pages, with a space between them. */
export const links: Step<{ mapOutput: Pair<string, string | null>; output: Pair<string, Page> }> = {
  map(line, ctx) {
    const [source, target] = line.split(" ");
    if (!source || !target) throw new Error("expected two pages, with a space between them");
    ctx.emit(source, target);
    // A page that links to nothing must be ranked too.
    ctx.emit(target, null);
  },
  reduce(name, values, ctx) {
    const targets = [...values].filter((target) => target !== null);
    ctx.emit(name, { rank: 1, targets });
    ctx.count("pages");
    if (targets.length === 0) ctx.count("stranded", 1);
  },
};

/** Each page hands its rank to its targets in equal shares. It sends itself along, for the next round. */
export const rank: Step<{
  input: ResultOf<typeof links>;
  mapOutput: Pair<string, Page | number>;
  output: ResultOf<typeof links>;
  params: { damping: number };
}> = {
  map({ key, value: page }, ctx) {
    ctx.emit(key, page);
    for (const target of page.targets) ctx.emit(target, page.rank / page.targets.length);
  },
  reduce(name, values, ctx) {
    // The rank of pages without links is spread over all pages. The run before this one has counted it.
    const before = ctx.step.round === 0 ? ctx.counters.links : ctx.counters.rank;
    let received = (before?.stranded ?? 0) / (ctx.counters.links?.pages ?? 1);
    let page: Page = { rank: 0, targets: [] };
    for (const value of values) {
      if (typeof value === "number") received += value;
      else page = value;
    }
    const { damping } = ctx.params;
    const next = 1 - damping + damping * received;
    ctx.emit(name, { rank: next, targets: page.targets });
    ctx.count("delta", Math.abs(next - page.rank));
    if (page.targets.length === 0) ctx.count("stranded", next);
  },
};

export const top: Step<{ input: ResultOf<typeof rank>; output: Pair<number, string> }> = {
  map: ({ key, value }, ctx) => ctx.emit(value.rank, key),
};
