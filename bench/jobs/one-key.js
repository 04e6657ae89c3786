export function map(line, ctx) {
  ctx.emit("all", line);
}

export function reduce(key, lines, ctx) {
  let bytes = 0;
  for (const line of lines) bytes += line.length + 1;
  ctx.emit(key, bytes);
}
