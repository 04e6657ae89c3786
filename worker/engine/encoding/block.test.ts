/** Copying and comparing are tested with their kernels, in `kernels/bytes.test.ts`. */
import { expect, it, onTestFinished } from "vitest";
import { MIB } from "../../../api/limits.ts";
import { reclaimScratch } from "../../kernels/memory.ts";
import { addressOf, Block, OUTSIDE, WHOLE_MEMORY } from "./block.ts";

it.each([
  ["inside", () => Block.arena(16)],
  ["outside", () => Block.allocate(16)],
])("shows a kernel the bytes of a slice of a block that lies %s", (_, make) => {
  const block = make();
  block.bytes.write("0123456789abcdef");
  const address = addressOf(block.slice(3, 12), 2, 6);
  expect(WHOLE_MEMORY.bytes.toString("latin1", address, address + 4)).toBe("5678");
});

it("gives scratch blocks that do not overlap, then blocks outside, and starts again once they are reclaimed", () => {
  onTestFinished(reclaimScratch);
  reclaimScratch();
  const addresses = Array.from({ length: 12 }, () => Block.scratch(MIB + 1).address);
  const inside = addresses.filter((address) => address !== OUTSIDE);
  const limits = [...inside.slice(1), Block.arena(1).address];
  expect(inside.filter((address, number) => address + MIB + 1 > limits[number])).toEqual([]);
  expect(addresses.at(-1)).toBe(OUTSIDE);
  reclaimScratch();
  expect(Block.scratch(1).address).toBe(inside[0]);
});
