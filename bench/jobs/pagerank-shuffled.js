/** A page is `[rank, targets]`. What is sent to a page is a share of rank, or the page itself with the shares so far. */
export const links = {
  map(line, ctx) {
    const tab = line.indexOf("\t");
    ctx.emit(Number(line.slice(0, tab)), Number(line.slice(tab + 1)));
  },
  reduce(page, targets, ctx) {
    ctx.emit(page, [1, [...targets]]);
  },
};

export const rank = {
  map({ key: page, value: [current, targets] }, ctx) {
    ctx.emit(page, [0, targets]);
    const share = current / targets.length;
    for (const target of targets) ctx.emit(target, share);
  },
  combine(a, b) {
    if (typeof a !== "number") return [a[0] + b, a[1]];
    return typeof b === "number" ? a + b : [a + b[0], b[1]];
  },
  reduce(page, values, ctx) {
    for (const [received, targets] of values) ctx.emit(page, [0.15 + 0.85 * received, targets]);
  },
};

export const ranks = {
  map: ({ key: page, value: [last] }, ctx) => ctx.emit(page, last),
};
