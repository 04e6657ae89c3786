import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, it } from "vitest";
import {
  EDGE_CHARACTERS,
  INVALID_UTF8,
  joinedFrom,
  noise,
  place,
  placeEither,
  room,
  surroundings,
} from "../../test/harness/kernels.ts";
import { STAGE_BYTES } from "../engine/encoding/block.ts";
import { LineEnds } from "../formats/line-ends.ts";
import { kernels } from "./kernels.ts";

const LF = 0x0a;
const CR = 0x0d;
const around = surroundings(LF, CR, 0x61);
/** The last two are line ends but for their high bits. */
const text = joinedFrom(
  ["\n", "\r", "\r\n", "\n".repeat(40), "\v\f", "é", Buffer.of(0x8a), Buffer.of(0x8d)],
  30,
);

function lineEndsIn(bytes) {
  const places = [];
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === LF || bytes[at] === CR) places.push(at);
  return places;
}

function findAll(ends, block, limit) {
  const places = [];
  for (let at = ends.find(block, 0, limit); at < limit; at = ends.find(block, at + 1, limit)) places.push(at);
  return places;
}

it("lists each line end up to where it says it came, and stays within its list", () => {
  const property = fc.property(
    text,
    around,
    fc.integer({ min: 32, max: 100 }),
    (bytes, filling, listWords) => {
      const { from, to } = place(bytes, filling);
      const list = room(1, 4 * listWords + 128);
      const outcome = room(2);
      list.bytes.fill(0xff);
      const listEnd = list.address + 4 * listWords;
      const listedEnd = kernels.listLineEnds(from, to, from, list.address, listEnd, outcome.address);
      const listed = new Int32Array(list.bytes.buffer, list.address, (listedEnd - list.address) / 4);
      const reached = outcome.bytes.readInt32LE();
      expect([...listed]).toEqual(lineEndsIn(bytes.subarray(0, reached)));
      expect(list.bytes.subarray(4 * listWords).every((byte) => byte === 0xff)).toBe(true);
      expect(reached).toBeLessThanOrEqual(bytes.length);
      if (listed.length + 32 <= listWords) expect(reached).toBe(bytes.length);
    },
  );
  fc.assert(property, { numRuns: 500 });
});

it("finds the line ends of more text than one list or the stage holds", () => {
  const kinds = fc.constantFrom(16, 256);
  const property = fc.property(fc.nat(), kinds, around, fc.boolean(), (seed, modulus, filling, isInside) => {
    const bytes = noise(STAGE_BYTES + (seed % 5000), seed).map((byte) => byte % modulus);
    const { block, start, end } = placeEither(bytes, filling, isInside);
    const found = findAll(new LineEnds(), block.slice(start, end), bytes.length);
    expect(found.join()).toBe(lineEndsIn(bytes).join());
  });
  fc.assert(property, { numRuns: 12 });
});

it("follows a block that gains bytes at its end and loses them at its front", () => {
  const steps = fc.array(fc.record({ added: text, lines: fc.nat(50) }));
  const property = fc.property(steps, around, (chosen, filling) => {
    const ends = new LineEnds();
    let bytes = Buffer.alloc(0);
    for (const { added, lines } of chosen) {
      bytes = Buffer.concat([bytes, added]);
      const { block, start, end } = place(bytes, filling);
      const expected = [...lineEndsIn(bytes), bytes.length].slice(0, lines);
      let at = 0;
      const found = expected.map(() => {
        const lineEnd = ends.find(block.slice(start, end), at, bytes.length);
        at = Math.min(lineEnd + 1, bytes.length);
        return lineEnd;
      });
      expect(found).toEqual(expected);
      ends.drop(at);
      bytes = bytes.subarray(at);
    }
  });
  fc.assert(property);
});

/** The check is not exported. A line without a delimiter or a quote is a row of CSV exactly if it passes. */
function passesAsUtf8(from, to, cells) {
  return kernels.splitCsv(from, to, 0x2c, -1, cells.address, 1) === 1;
}

it("takes for UTF-8 what Node does, even where the bytes after the end would complete a character", () => {
  const valid = joinedFrom(EDGE_CHARACTERS, 4);
  const middle = fc.constantFrom(Buffer.alloc(0), ...INVALID_UTF8);
  const rest = fc.oneof(valid, fc.constant(Buffer.alloc(0)));
  const property = fc.property(
    valid,
    middle,
    rest,
    surroundings(0x80, 0xbf, 0xff, 0x61),
    (a, b, c, filling) => {
      const bytes = Buffer.concat([a, b, c]);
      const { from, to } = place(bytes, filling);
      expect(passesAsUtf8(from, to, room(1))).toBe(isUtf8(bytes));
    },
  );
  fc.assert(property, { numRuns: 2000 });
});

it("judges each first and second byte of a character as Node does", () => {
  const { address, bytes } = room(0);
  const cells = room(1);
  const misjudged = [];
  for (const rest of ["", "80", "c0", "80bf", "8061", "6180"]) {
    const character = bytes.subarray(0, 2 + bytes.write(rest, 2, "hex"));
    for (let firstTwo = 0x8000; firstTwo <= 0xffff; firstTwo++) {
      character.writeUInt16BE(firstTwo);
      if (passesAsUtf8(address, address + character.length, cells) !== isUtf8(character))
        misjudged.push(character.toString("hex"));
    }
  }
  expect(misjudged).toEqual([]);
});
