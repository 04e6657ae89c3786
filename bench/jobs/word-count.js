export function map(line, ctx) {
  for (const word of line.split(" ")) ctx.emit(word, 1);
}

export const combine = (a, b) => a + b;
