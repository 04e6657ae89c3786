import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { CutShort, framed, MessageReader, whole } from "./protocol.ts";

const readerOf = (bytes: Buffer) =>
  new MessageReader(Readable.from([...bytes].map((byte) => Buffer.of(byte))));

it("keeps messages apart, and never takes a cut connection for an end", async () => {
  const first = await whole(framed(["ab", "", "c"].map((text) => Buffer.from(text))));
  const reader = readerOf(Buffer.concat([first, await whole(framed([])), first]));
  for (const text of ["abc", "", "abc"]) expect(String(await whole(reader.message()))).toBe(text);
  for (let length = 0; length < first.length; length++)
    await expect(whole(readerOf(first.subarray(0, length)).message())).rejects.toThrow(CutShort);
});
