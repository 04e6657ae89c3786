import { execFileSync } from "node:child_process";
import { createCipheriv } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, it } from "vitest";
import { unpackBzip2, unpackBzip2Block } from "../../../worker/formats/compression/bzip2/unpack.ts";
import { prose } from "../../harness/words.ts";
import { PYTHON } from "../tools.ts";

function packedByLibbz2(input: Buffer, level: number) {
  const script = `import bz2, sys; sys.stdout.buffer.write(bz2.compress(sys.stdin.buffer.read(), ${level}))`;
  return execFileSync(PYTHON, ["-c", script], { input, maxBuffer: 2 ** 26 });
}

it("reads runs of any length", () => {
  const run = fc.tuple(fc.oneof(fc.nat(6), fc.nat(600)), fc.oneof(fc.nat(4), fc.nat(255)));
  const property = fc.property(fc.array(run, { size: "large" }), (runs) => {
    const bytes = Buffer.concat(runs.map(([length, byte]) => Buffer.alloc(length, byte)));
    expect(unpackBzip2Block(packedByLibbz2(bytes, 1), 2 ** 26).equals(bytes)).toBe(true);
  });
  fc.assert(property, { numRuns: 40 });
});

it("reads a file of many blocks, which is larger than what it reads ahead", async () => {
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(7e6));
  const bytes = Buffer.concat([noise, Buffer.from(prose(1, 30_000)), Buffer.alloc(3e6)]);
  const packed = packedByLibbz2(bytes, 9);
  const chunks = Array.from({ length: 100 }, (_, i) => packed.subarray(i * 1e5, (i + 1) * 1e5));
  expect((await buffer(unpackBzip2(Readable.from(chunks)))).equals(bytes)).toBe(true);
  expect(() => unpackBzip2Block(packed, 2 ** 20)).toThrow("more than 1 MiB");
});
