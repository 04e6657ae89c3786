/** A Python module and the neighbours that it imports travel as one file: the module, with the others in a comment at its end. */
import * as z from "zod";

const MARK = "\n# mapreduce-neighbours: ";

/** A path from the module's folder, and that file's text. */
export type Neighbour = [path: string, text: string];

const neighboursSchema = z.array(
  z.tuple([z.string().regex(/^(?:[\p{L}\p{N}_]+\/)*[\p{L}\p{N}_]+\.py$/u), z.string()]),
);

export function joinBundle(text: string, neighbours: readonly Neighbour[]): string {
  return `${text}${MARK}${JSON.stringify(neighbours)}\n`;
}

/** Throws if the comment is there, and is not what `joinBundle` wrote. */
export function splitBundle(bundle: string): { text: string; neighbours: Neighbour[] } {
  const at = bundle.lastIndexOf(MARK);
  if (at < 0) return { text: bundle, neighbours: [] };
  return {
    text: bundle.slice(0, at),
    neighbours: neighboursSchema.parse(JSON.parse(bundle.slice(at + MARK.length))),
  };
}
