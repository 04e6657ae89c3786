/** Stands for the output of a map that was given up. */
export const ABANDONED_DIGEST = 0;

/** Spreads the bits of a 32-bit hash, so that any few of them are a fair hash too. */
export function mix(hash: number): number {
  const first = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * Adds one map's output to the digest of a reducer's input; doing it again takes it out. The order does not
 * matter, so a reducer and the AppMaster agree exactly when they mean the same outputs.
 */
export function toggleInDigest(digest: number, map: number, outputDigest: number): number {
  return (digest ^ mix(outputDigest ^ mix(map + 1))) >>> 0;
}
