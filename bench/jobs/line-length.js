export function map(line, ctx) {
  ctx.emit("characters", line.length);
}

export const combine = (a, b) => a + b;
