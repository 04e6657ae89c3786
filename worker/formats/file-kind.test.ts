import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { tarOf, zipOf } from "../../test/harness/archives.ts";
import { avroOf } from "../../test/harness/avro.ts";
import { readFormat, writeFormat } from "../../test/harness/read-format.ts";
import { sourceOf } from "./chunks.ts";
import { openPiece } from "./open-piece.ts";

const MEMBERS = [{ name: "a.txt", content: "alder\n" }];
const GZIP = gzipSync("alder\nbirch\n");
const TAR = await tarOf(MEMBERS);
const written = (format) => writeFormat({ format }, (writer) => writer.write({ a: 1 }));
const startingWith = (signature) => Buffer.from(`${signature}\0\0\x10\n`, "latin1");

it.each([
  ["set the input's compression to gzip", GZIP],
  ["compression to xz", startingWith("\xfd7zXZ")],
  ["compression to zstd", startingWith("\x28\xb5\x2f\xfd")],
  ["compression to bzip2", startingWith("BZh91AY&SY")],
  ["compression to lz4", startingWith('\x04"M\x18')],
  ["a zip archive", zipOf(MEMBERS)],
  ["a tar archive", TAR],
  ["format to avro", avroOf("int", [])],
  ["format to parquet", await written("parquet")],
  ["format to records", await written("records")],
  ["format to sequencefile", startingWith("SEQ\x06")],
  ["It is ORC", startingWith("ORC\x4c")],
])('says "%s" in each format for text', async (advice, content) => {
  for (const format of ["text", "csv", "jsonl", "json"]) {
    const { message } = await readFormat(content, { format }).catch((error) => error);
    expect(message).toContain(advice);
    expect(message).not.toContain("windows-1252");
  }
});

it("looks at what a file unpacks to", async () => {
  await expect(readFormat(gzipSync(TAR), { path: "a.tar.gz" })).rejects.toThrow(
    "what gzip unpacks from this file is not text. It is a tar archive",
  );
});

it.each([0, 600])("refuses the split at %i, though reads bring a byte at a time", async (start) => {
  async function* bytesFrom(position) {
    for (const byte of TAR.subarray(position)) yield Buffer.of(byte);
  }
  const openAt = async (position) => ({ ...sourceOf(bytesFrom(position)), close: async () => {} });
  const piece = openPiece(openAt, { piece: { path: "a" }, input: {} });
  await expect(piece.open(start).then((source) => source.read(Buffer.alloc(8192)))).rejects.toThrow("tar");
});

it.each([
  "PAR1,PAR2",
  "ORCL\0MSFT\0",
  "ORCL\x01Oracle\x02caf\xe9",
  "BZh9 caf\xe9",
  "Obj\x01ect",
  "MRRECS",
  "SQLite",
  "BM\0",
])("takes %j for text", async (line) => {
  const content = Buffer.from(line, "latin1");
  expect(await readFormat(content, { encoding: "latin1" })).toEqual([line]);
});

it("follows the input's compression, whatever the suffix says", async () => {
  expect(await readFormat(GZIP, { path: "a.bz2", compression: "gzip" })).toEqual(["alder", "birch"]);
  expect(await readFormat("a\nb\nc\n", { path: "a.gz", compression: "none" }, 2)).toEqual(["a", "b", "c"]);
  expect(await readFormat("PAR1\0", { compression: "none" })).toEqual(["PAR1\0"]);
});

it.each(["a", "a.xz"])("gives the format file the bytes of %s", async (path) => {
  expect(await readFormat(GZIP, { path, format: "file" })).toEqual([GZIP]);
});
