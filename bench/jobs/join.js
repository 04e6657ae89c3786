export function map(row, ctx) {
  ctx.emit(row.customer, ctx.input.name === "customers" ? row.city : row.id);
}

export function reduce(_customer, values, ctx) {
  const city = values.next().value;
  for (const id of values) ctx.emit(id, city);
}
