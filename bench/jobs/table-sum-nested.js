export function map(row, ctx) {
  ctx.emit(row.user.name, row.response.bytes);
}

export const combine = (a, b) => a + b;
