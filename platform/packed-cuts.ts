/** The distances between cuts in base 36, so that a million of them fit in one answer. */
export function packCuts(cuts: readonly number[]): string {
  return cuts.map((cut, i) => (cut - (cuts[i - 1] ?? 0)).toString(36)).join();
}

export function unpackCuts(packed: string): number[] {
  const cuts: number[] = [];
  for (const [distance] of packed.matchAll(/\w+/g))
    cuts.push((cuts.at(-1) ?? 0) + Number.parseInt(distance, 36));
  return cuts;
}
