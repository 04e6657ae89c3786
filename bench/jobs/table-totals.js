export function map(row, ctx) {
  ctx.emit(row.user, { count: 1, sum: row.bytes, max: row.bytes });
}

export const combine = (a, b) => ({
  count: a.count + b.count,
  sum: a.sum + b.sum,
  max: Math.max(a.max, b.max),
});

export function reduce(user, [{ count, sum, max }], ctx) {
  ctx.emit(user, `${count}\t${sum}\t${max}`);
}
