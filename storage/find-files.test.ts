import { symlinkSync } from "node:fs";
import { relative } from "node:path";
import { expect, it } from "vitest";
import { Folder } from "../test/harness/folder.ts";
import { findFiles } from "./find-files.ts";
import { VolumeStorage } from "./volume/volume.ts";

const names = [
  "a.txt",
  "B.txt",
  "c.log",
  "_meta",
  ".hidden",
  "x[1].txt",
  "sub/d.txt",
  "sub/_tmp/e.txt",
  "sub-f",
];
const folder = Folder.temporary(Object.fromEntries(names.map((name) => [name, name])));

async function find(pattern, root = folder) {
  const files = await findFiles(new VolumeStorage(), root.at(pattern));
  return files?.map(({ path }) => relative(root.path, path));
}

it.each([
  ["", ["B.txt", "a.txt", "c.log", "sub-f", "sub/d.txt", "x[1].txt"]],
  ["*.txt", ["B.txt", "a.txt", "x[1].txt"]],
  ["**/?.txt", ["B.txt", "a.txt", "sub/d.txt"]],
  ["{a,c}.*", ["a.txt", "c.log"]],
  ["s*b", ["sub/d.txt"]],
  ["x[1].txt", ["x[1].txt"]],
  ["_meta", ["_meta"]],
  ["*.csv", undefined],
  ["a.txt/x", undefined],
])("finds %j, in the byte order of the paths", async (pattern, expected) => {
  expect(await find(pattern)).toEqual(expected);
});

it("names a broken link, and does not skip it", async () => {
  const root = Folder.temporary();
  symlinkSync("nowhere", root.at("link"));
  await expect(find("", root)).rejects.toThrow("link is a broken link");
});

it("orders names by their bytes, where JavaScript's order is another", async () => {
  const inByteOrder = ["a", "a-", "é", "\ue000", "\uffff", "\u{10000}", "\u{10000}a", "\u{10001}", "😀"];
  const root = Folder.temporary(Object.fromEntries(inByteOrder.toReversed().map((name) => [name, ""])));
  expect(await find("", root)).toEqual(inByteOrder);
});
