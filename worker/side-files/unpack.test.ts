import { readlinkSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { tarOf, tgzOf, zipOf } from "../../test/harness/archives.ts";
import { Folder } from "../../test/harness/folder.ts";
import { unpack } from "./unpack.ts";

async function unpacked(bytes, folder = Folder.temporary()) {
  folder.write({ archive: await bytes });
  await unpack({ path: folder.at("archive"), origin: "env.pack" }, folder.at("into"), () => {});
  return folder.sub("into");
}

const modeOf = (path) => statSync(path).mode & 0o7777;
const symlink = (name, linkname) => ({ name, type: "symlink", linkname });
const LINK = 0o120777;

describe("an archive", () => {
  it.each([tarOf, tgzOf])("keeps a virtualenv's modes, times and links (%#)", async (pack) => {
    const mtime = new Date("2020-02-02T00:00:00Z");
    const into = await unpacked(
      pack([
        { name: "./", type: "directory" },
        { name: "./lib", type: "directory", mode: 0o555 },
        symlink("./lib64", "lib"),
        symlink("./bin/python", "/usr/bin/python3"),
        { name: "./lib/a.py", content: "old" },
        { name: "./lib/a.py", mode: 0o640, mtime, content: "a" },
        { name: "./bin/tool", mode: 0o4755, content: "tool" },
        { name: "./bin/twin", type: "link", linkname: "./bin/tool" },
      ]),
    );
    expect([into.text("lib64/a.py"), into.text("bin/twin")]).toEqual(["a", "tool"]);
    expect(["lib", "lib/a.py", "bin/tool"].map((name) => modeOf(into.at(name)))).toEqual([
      0o755, 0o640, 0o755,
    ]);
    expect(readlinkSync(into.at("bin/python"))).toBe("/usr/bin/python3");
    expect(statSync(into.at("lib/a.py")).mtime).toEqual(mtime);
  });

  it("may be a zip from Unix or from Windows", async () => {
    const into = await unpacked(
      zipOf([
        { name: "café.txt", mode: 0o100600, content: "text" },
        { name: "link", mode: LINK, content: "café.txt" },
        { name: "bin\\run.sh", content: "run" },
        { name: "empty/" },
      ]),
    );
    expect([into.names(), into.text("link")]).toEqual([["bin", "café.txt", "empty", "link"], "text"]);
    expect([modeOf(into.at("café.txt")), modeOf(into.at("bin/run.sh"))]).toEqual([0o600, 0o755]);
  });

  it.each([
    ["..", () => tarOf([{ name: "a/../../kept", content: "x" }]), "outside its folder"],
    ["an absolute name", (kept) => tarOf([{ name: kept, content: "x" }]), "outside its folder"],
    [
      "a link to a folder",
      () => tarOf([symlink("up", ".."), { name: "up/kept", content: "x" }]),
      "through it",
    ],
    ["a link below a link", () => tarOf([symlink("up", ".."), symlink("up/new", "x")]), "through it"],
    ["a hard link", () => tarOf([{ name: "a", type: "link", linkname: "../kept" }]), "outside its folder"],
    [".. in a zip", () => zipOf([{ name: "..\\kept", content: "x" }]), "outside its folder"],
    [
      "a link in a zip",
      () => zipOf([{ name: "up", mode: LINK, content: ".." }, { name: "up/kept" }]),
      "through it",
    ],
  ])("cannot write outside its folder by %s", async (_, pack, cause) => {
    const folder = Folder.temporary({ kept: "mine" });
    await expect(unpacked(pack(folder.at("kept")), folder)).rejects.toThrow(cause);
    expect([folder.names(), folder.text("kept")]).toEqual([["archive", "into", "kept"], "mine"]);
  });

  it("replaces a link with a later file, and does not write to where it points", async () => {
    const folder = Folder.temporary({ kept: "mine" });
    const into = await unpacked(tarOf([symlink("a", "../kept"), { name: "a", content: "x" }]), folder);
    expect([into.text("a"), folder.text("kept")]).toEqual(["x", "mine"]);
  });

  const members = [{ name: "a", content: "text ".repeat(1000) }];
  it.each([
    ["empty", async () => ""],
    ["text", async () => "text ".repeat(1000)],
    ["a tar cut short", async () => (await tarOf(members)).subarray(0, 2000)],
    ["a gzip cut short", async () => (await tgzOf(members)).subarray(0, -4)],
    ["a zip cut short", async () => zipOf(members).subarray(0, -30)],
    ["a zip with a wrong checksum", async () => zipOf([{ ...members[0], sum: 1 }])],
  ])("is named as damaged if it is %s", async (_, bytes) => {
    await expect(unpacked(bytes())).rejects.toThrow("The archive env.pack is damaged");
  });
});
