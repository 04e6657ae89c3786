export function map(row, ctx) {
  ctx.emit([row.user, row.seen], row);
}

export function reduce(_user, rows, ctx) {
  for (const row of rows) ctx.write(row);
}
