export function map(line, ctx) {
  ctx.write(line, { folder: `number=${line}` });
}
