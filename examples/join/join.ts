import type { MapContext, ReduceContext } from "mapreduce-operator";

interface Boat {
  id: string;
  port: string;
}

interface Catch {
  boat: number;
  fish: string;
  kilos: number;
}

export function map(row: Boat | Catch, ctx: MapContext): void {
  // A cell of CSV is a string, and "7" would never meet 7.
  ctx.emit(ctx.input.name === "boats" ? Number((row as Boat).id) : (row as Catch).boat, row);
}

/** Values arrive in the order of `input`, so a boat comes before its catches, and none has to be kept. */
export function reduce(_id: number, rows: Iterable<Boat | Catch>, ctx: ReduceContext): void {
  let port: string | undefined;
  for (const row of rows) {
    if ("port" in row) port = row.port;
    else if (port === undefined) ctx.count("catches without a boat");
    else ctx.write({ ...row, port });
  }
}
