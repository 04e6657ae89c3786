/** What MapReduce means, in memory and with no thought of speed. The engine must agree with it. */
import fc from "fast-check";
import type { Key } from "../../api/module.ts";

type Pair<V> = [Key, V];

export function mapReduce<In, V, Out>(
  records: In[],
  map: (record: In) => Pair<V>[],
  reduce: (key: Key, values: V[]) => Out[],
  partition: (key: Key) => number,
  reducers: number,
) {
  const parts = Array.from({ length: reducers }, (): Pair<V[]>[] => []);
  for (const [key, value] of records.flatMap(map).sort(([a], [b]) => compareKeys(a, b))) {
    const groups = parts[partition(key)] ?? [];
    const last = groups.at(-1);
    if (last && compareKeys(last[0], key) === 0) last[1].push(value);
    else groups.push([key, [value]]);
  }
  return parts.map((groups) => groups.flatMap(([key, values]) => reduce(key, values)));
}

function rankOf(key: Key) {
  if (key === null) return 0;
  if (typeof key === "object") return Array.isArray(key) ? 5 : 4;
  return { boolean: 1, number: 2, bigint: 2, string: 3 }[typeof key as "string"];
}

export function compareKeys(a: Key, b: Key): number {
  const rank = rankOf(a);
  if (rank !== rankOf(b) || a === null || b === null) return Math.sign(rank - rankOf(b));
  if (Array.isArray(a) && Array.isArray(b)) {
    const orders = a.slice(0, b.length).map((element, i) => compareKeys(element, b[i]));
    return orders.find((order) => order !== 0) ?? Math.sign(a.length - b.length);
  }
  if (rank >= 3) return Buffer.compare(Buffer.from(a as string), Buffer.from(b as string));
  return Number(a > b) - Number(a < b);
}

/** Hadoop's HashPartitioner on a Text. */
export function hadoopPartition(key: string, reducers: number) {
  const hash = new Int8Array(Buffer.from(key)).reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 1);
  return (hash & 0x7fffffff) % reducers;
}

const awkwardText = fc.string({
  unit: fc.constantFrom("a", "b", "\0", "\x01", "é", "\uffff", "😀"),
  maxLength: 6,
});

export const anyKey = fc.letrec<{ key: Key }>((tie) => ({
  key: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false),
    fc.integer({ min: -3, max: 3 }),
    fc.double({ noNaN: true }).map((number) => number + 0),
    fc.bigInt({ min: -3n, max: 3n }),
    fc.bigInt({ min: -3n, max: 3n }).map((offset) => 2n ** 63n + offset),
    fc.bigInt(),
    awkwardText,
    fc.string({ unit: "binary", maxLength: 50 }),
    fc.uint8Array({ max: 2, maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
    fc.array(tie("key"), { maxLength: 3 }),
  ),
})).key;
