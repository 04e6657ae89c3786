import type { KeysAnswer } from "../../platform/protocol/questions.ts";

interface Weighted {
  key: Buffer;
  weight: number;
}

/**
 * Where each part but the first starts, so that the parts are as even as the sample allows. With fewer keys than
 * parts there are fewer cuts. `isFolded`: `combine` leaves one record of a key, however often it is emitted.
 */
export function chooseCuts(samples: readonly KeysAnswer[], parts: number, isFolded: boolean): Buffer[] {
  const keys = distinctKeys(samples);
  const ceiling = isFolded ? 1 : fairShare(keys, parts);
  const capped = keys.map(({ key, weight }) => ({ key, weight: Math.min(weight, ceiling) }));
  const cuts: Buffer[] = [];
  let left = capped.reduce((sum, { weight }) => sum + weight, 0);
  let load = 0;
  for (const [i, { key, weight }] of capped.entries()) {
    const previous = capped[i - 1];
    const partsLeft = parts - cuts.length;
    const isFull = load + weight / 2 > left / partsLeft;
    const isShortOfKeys = keys.length - i < partsLeft;
    if (previous && partsLeft > 1 && (isFull || isShortOfKeys)) {
      cuts.push(shortestAbove(previous.key, key));
      left -= load;
      load = 0;
    }
    load += weight;
  }
  return cuts;
}

/** In order, each with the number of records that it stands for. */
function distinctKeys(samples: readonly KeysAnswer[]): Weighted[] {
  const weights = new Map<string, number>();
  for (const { seen, keys } of samples) {
    for (const key of keys) weights.set(key, (weights.get(key) ?? 0) + seen / keys.length);
  }
  return [...weights]
    .map(([key, weight]) => ({ key: Buffer.from(key, "base64"), weight }))
    .sort((a, b) => a.key.compare(b.key));
}

/** A hot key fills one part and no more, so the other keys share all the other parts. */
function fairShare(keys: readonly Weighted[], parts: number): number {
  const heaviestFirst = keys.map(({ weight }) => weight).sort((a, b) => b - a);
  let left = heaviestFirst.reduce((sum, weight) => sum + weight, 0);
  let partsLeft = parts;
  for (const weight of heaviestFirst.slice(0, -1)) {
    if (weight <= left / partsLeft) break;
    left -= weight;
    partsLeft--;
  }
  return left / partsLeft;
}

function shortestAbove(lower: Buffer, key: Buffer): Buffer {
  return key.subarray(0, key.findIndex((byte, i) => byte !== lower[i]) + 1);
}
