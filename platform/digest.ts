import { createHash } from "node:crypto";

/** Stands for the output of a map that was given up. */
export const ABANDONED_DIGEST = 0;

/** Spreads the bits of a 32-bit hash, so that any few of them are a fair hash too. */
export function mix(hash: number): number {
  const first = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * Adds one task's output to the digest of what a reader gets; doing it again takes it out. The order does not
 * matter, so a reader and the AppMaster agree exactly when they mean the same outputs.
 */
export function toggleInDigest(digest: number, index: number, outputDigest: number): number {
  return (digest ^ mix(outputDigest ^ mix(index + 1))) >>> 0;
}

/** A short name for any JSON data. */
export function fingerprintOf(data: unknown): string {
  return createHash("sha1").update(JSON.stringify(data)).digest("hex").slice(0, 16);
}

/** Stands for any JSON data, where two different ones must never be taken for the same. */
export function sha256Of(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
