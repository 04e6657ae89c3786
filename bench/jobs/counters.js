export function map(_line, ctx) {
  for (let i = 0; i < 1000; i++) ctx.count(`counter ${i}`);
  ctx.emit("tasks", 1);
}

export const combine = (a, b) => a + b;
