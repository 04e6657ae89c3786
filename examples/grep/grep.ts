import { basename } from "node:path";
import type { Context, MapContext } from "mapreduce-operator";

interface Params {
  pattern: string;
}

let pattern: RegExp;

export function setup(ctx: Context<Params>): void {
  pattern = new RegExp(ctx.params.pattern);
}

export function map(line: string, ctx: MapContext<Params>): void {
  if (pattern.test(line)) ctx.write(`${basename(ctx.input.path)}:${line}`);
}
