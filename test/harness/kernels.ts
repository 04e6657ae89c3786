/** Data for the kernels' tests, and places in the kernels' memory to put it. */
import fc from "fast-check";
import { KIB, MIB } from "../../api/limits.ts";
import { Block } from "../../worker/engine/encoding/block.ts";

const ROOM_BYTES = MIB;
const ROOMS = 4;

/** One of a few blocks in the kernels' memory. They lie in the arena, so a test must fill one before it relies on it. */
export function room(number = 0, sizeBytes = ROOM_BYTES): Block {
  return Block.arena(ROOMS * ROOM_BYTES).slice(number * ROOM_BYTES, number * ROOM_BYTES + sizeBytes);
}

export interface Surroundings {
  /** How far the data starts from a multiple of sixteen. */
  shift: number;
  /** These are repeated before and after the data, where a kernel may load them but must not heed them. */
  filler: Uint8Array;
}

/** Further than any load reaches past the data. */
const MARGIN_BYTES = 64;

/** The filler is made of these bytes, which should be those that mean something to the kernel. */
export function surroundings(...bytes: number[]): fc.Arbitrary<Surroundings> {
  const filler = fc.array(fc.constantFrom(...bytes), { minLength: 1, maxLength: 3 });
  return fc.record({ shift: fc.nat(15), filler: filler.map((chosen) => Uint8Array.from(chosen)) });
}

/** Puts data in a room. `start` and `end` are places in `block`, and `from` and `to` are the same as addresses. */
export function place(data: Uint8Array, { shift, filler }: Surroundings, roomNumber = 0) {
  const start = MARGIN_BYTES + shift;
  const end = start + data.length;
  const block = room(roomNumber, end + MARGIN_BYTES);
  block.bytes.fill(filler, 0, start);
  block.bytes.set(data, start);
  block.bytes.fill(filler, end);
  return { block, start, end, from: block.address + start, to: block.address + end };
}

/** As `place`, but outside the kernels' memory unless `isInside`. */
export function placeEither(data: Uint8Array, around: Surroundings, isInside: boolean, roomNumber = 0) {
  const { block, start, end } = place(data, around, roomNumber);
  return { block: isInside ? block : new Block(Buffer.from(block.bytes)), start, end };
}

/** Every length up to a few vectors, and those beside the sizes at which a kernel or its caller changes its way. */
export const EDGE_LENGTHS: number[] = [
  ...Array(70).keys(),
  ...[128, 256, 512, 64 * KIB, 128 * KIB].flatMap((edge) => [edge - 1, edge, edge + 1]),
];

/** Bytes of every value, which come sooner from a seed than from fast-check one by one. */
export function noise(length: number, seed: number): Buffer {
  const bytes = Buffer.alloc(length);
  let state = seed;
  for (let i = 0; i < length; i++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    bytes[i] = state >>> 24;
  }
  return bytes;
}

/** Bytes that are joined from these pieces, and from runs of a letter that move the pieces across the ends of vectors. */
export function joinedFrom(pieces: readonly (string | Uint8Array)[], maxLength = 12): fc.Arbitrary<Buffer> {
  const run = fc.nat(34).map((length) => "a".repeat(length));
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 4 }, run);
  const chosen = fc.array(piece, { maxLength, size: "max" });
  return chosen.map((each) => Buffer.concat(each.map((part) => Buffer.from(part))));
}

/** The first and the last character of each length in UTF-8, and those beside the surrogates. */
export const EDGE_CHARACTERS: string[] = [
  0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff,
].map((code) => String.fromCodePoint(code));

/** Characters that are cut short, too long, surrogates or out of range. */
export const INVALID_UTF8: Buffer[] = [
  ...["80", "bf", "c3", "e282", "f09f98"],
  ...["c080", "c1bf", "e09fbf", "f08fbfbf"],
  ...["eda080", "edbfbf"],
  ...["f4908080", "f5808080", "f888808080", "ff"],
].map((hex) => Buffer.from(hex, "hex"));

export interface Pair {
  key: Buffer;
  value: Buffer;
}

export function encodeRecords(pairs: readonly Pair[]): Buffer {
  const fields = pairs.flatMap(({ key, value }) => [key, value]);
  return Buffer.concat(fields.flatMap((field) => [varintOf(field.length), field]));
}

function varintOf(length: number): Buffer {
  if (length < 128) return Buffer.of(length);
  return Buffer.of(128 + (length % 128), ...varintOf(Math.floor(length / 128)));
}

/** `toSorted` is stable, as the kernels must be. */
export function sortedByKey<Each extends Pair>(pairs: readonly Each[]): Each[] {
  return pairs.toSorted((a, b) => Buffer.compare(a.key, b.key));
}

/**
 * Keys that often tie, or share a start that ends beside a multiple of seven, which is what one prefix holds. A zero byte
 * looks like the padding of a shorter key.
 */
export const tyingKey: fc.Arbitrary<Buffer> = fc
  .tuple(
    fc.constantFrom(0, 5, 6, 7, 8, 13, 14, 15, 16, 21, 30, 126, 300),
    fc.constantFrom(0, 0x61, 0xff),
    fc.array(fc.constantFrom(0, 1, 0x61, 0x80, 0xff), { maxLength: 3 }),
  )
  .map(([length, byte, rest]) => Buffer.concat([Buffer.alloc(length, byte), Buffer.from(rest)]));

/** Copies each batch before the next is asked for. */
export function readBatches(stream) {
  const copies = [];
  let records = 0;
  for (let batch = stream.nextBatch(); batch; batch = stream.nextBatch()) {
    copies.push(Buffer.from(batch.block.bytes.subarray(batch.start, batch.end)));
    records += batch.records;
  }
  return { copies, bytes: Buffer.concat(copies), records };
}
