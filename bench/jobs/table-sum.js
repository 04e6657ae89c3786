export function map(row, ctx) {
  ctx.emit(row.user, Number(row.bytes));
}

export const combine = (a, b) => a + b;
