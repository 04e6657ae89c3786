/** Hadoop's numbers, from bytes at hand and from a file. */
import { damaged } from "../damage.ts";
import { wholeNumber } from "../whole-number.ts";
import type { Window } from "../window.ts";

export const NAME = "SequenceFile";

/** A number from -112 to 127 is one byte. For any other, the first byte gives the sign and how many follow. */
export function vintSize(bytes: Buffer, at: number): number {
  const first = bytes.readInt8(at);
  if (first >= -112) return 1;
  return first < -120 ? -119 - first : -111 - first;
}

export function readVint(bytes: Buffer, at: number): number | bigint {
  const first = bytes.readInt8(at);
  const size = vintSize(bytes, at) - 1;
  if (size === 0) return first;
  if (size <= 6) return first < -120 ? -1 - bytes.readUIntBE(at + 1, size) : bytes.readUIntBE(at + 1, size);
  const magnitude = BigInt(`0x${bytes.toString("hex", at + 1, at + 1 + size)}`);
  return wholeNumber(first < -120 ? ~magnitude : magnitude);
}

export async function need(window: Window, count: number): Promise<void> {
  if (count < 0) throw damaged(NAME, "a length is negative");
  if (!(await window.ensure(count))) throw damaged(NAME, "it ends early");
}

/** The bytes are valid until more is read. */
export async function take(window: Window, count: number): Promise<Buffer> {
  await need(window, count);
  return window.take(count);
}

export async function takeCount(window: Window): Promise<number> {
  await need(window, 1);
  const count = Number(readVint(await take(window, vintSize(window.block.bytes, window.at)), 0));
  if (count < 0) throw damaged(NAME, "a length is negative");
  return count;
}

/** Bytes behind their length. */
export async function takeSized(window: Window): Promise<Buffer> {
  return take(window, await takeCount(window));
}
