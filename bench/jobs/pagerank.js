/**
 * PageRank for a graph whose ranks fit in memory, with its pages numbered from 0. The links are grouped once and stay
 * where they are, as in Spark's cache. The ranks are broadcast, and each map adds up its shares before it emits them.
 */
export const links = {
  map(line, ctx) {
    const tab = line.indexOf("\t");
    ctx.emit(Number(line.slice(0, tab)), Number(line.slice(tab + 1)));
  },
  reduce(page, targets, ctx) {
    ctx.emit(page, [...targets]);
    ctx.count("pages");
  },
};

export const ranks = {
  map: ({ key: page }, ctx) => ctx.emit(page, 1),
};

let current = [];
let received = [];

export const rank = {
  async setup(ctx) {
    if (ctx.role !== "map") return;
    current = new Float64Array(ctx.counters.links.pages);
    received = new Float64Array(ctx.counters.links.pages);
    for await (const { key, value } of ctx.read("ranks")) current[key] = value;
  },
  map({ key: page, value: targets }) {
    const share = current[page] / targets.length;
    for (const target of targets) received[target] += share;
  },
  cleanup(ctx) {
    received.forEach((sum, page) => {
      if (sum > 0) ctx.emit(page, sum);
    });
    // A process keeps each attempt's module, and with it all that the module holds.
    current = [];
    received = [];
  },
  reduce(page, sums, ctx) {
    let total = 0;
    for (const sum of sums) total += sum;
    ctx.emit(page, 0.15 + 0.85 * total);
  },
};
