/**
 * Simulated tasks move no records. Each passes on a weight, a 32-bit sum that stands for them. A weight is cut into
 * shares in a way that depends on the output's digest, so the shares add up only if each was read once, and all come
 * from one attempt's output. A record that is lost or doubled anywhere thus changes the job's total.
 */
import { mix } from "../../../platform/digest.ts";

/** What an attempt leaves for later tasks. */
export interface Made {
  weight: number;
  digest: number;
}

export function hashOf(text: string): number {
  let hash = 1;
  for (let i = 0; i < text.length; i++) hash = mix(hash + text.charCodeAt(i));
  return hash;
}

/** The share of a weight that lies from `start` up to `end`, of `size` in all. */
export function shareOf({ weight, digest }: Made, start: number, end: number, size: number): number {
  const before = (at: number): number => {
    if (at === 0) return 0;
    return at === size ? weight : mix(digest + mix(at));
  };
  return (before(end) - before(start)) | 0;
}

export function inputFile(path: string): Made {
  return { weight: hashOf(path), digest: 1 };
}

/** Each run of a step multiplies its input by its own odd number, so a result from the wrong step or round shows. */
export function factorOf(step: string, round: number): number {
  return mix(hashOf(step) + round) | 1;
}

export function sumOf(weights: readonly number[]): number {
  return weights.reduce((sum, weight) => (sum + weight) | 0, 0);
}
