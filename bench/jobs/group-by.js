export function map(order, ctx) {
  ctx.emit(order.customer, order.cents);
}

export const combine = (a, b) => a + b;
