/** What every storage promises, the commit included. */
import { describe, expect, it } from "vitest";
import { MIB } from "../../api/limits.ts";
import { listInputs } from "../../appmaster/preflight/inputs.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { findFiles } from "../../storage/find-files.ts";
import { joinPath, type PlannedFile, type Storage } from "../../storage/storage.ts";
import { cleanSuite } from "./clean-suite.ts";
import type { MakePlace } from "./commit-scene.ts";
import { commitSuite, type Step } from "./commit-suite.ts";

/** Each of these means something in a URL, in XML or in a glob. */
export const ODD_NAMES = [
  "a b",
  "a+b",
  "a%20b",
  "100%",
  "é☃𝄞",
  "q?x=1&y#z",
  "<'\">;",
  "[1]{a,b}*",
  "tab\tend ",
  "a\\b",
];

/** Bytes in which no stretch repeats, so that a read from the wrong place shows. */
export function numbered(sizeBytes: number) {
  const words = Uint32Array.from({ length: Math.ceil(sizeBytes / 4) }, (_, i) => i);
  return Buffer.from(words.buffer, 0, sizeBytes);
}

export async function readFrom(storage: Storage, file: PlannedFile, position: number) {
  const source = await storage.open(file, position);
  const [chunks, target] = [[], Buffer.alloc(50_000)];
  for (let count = await source.read(target); count > 0; count = await source.read(target))
    chunks.push(Buffer.from(target.subarray(0, count)));
  await source.close();
  return Buffer.concat(chunks);
}

export async function stageBytes(
  storage: Storage,
  output: string,
  staging: string,
  name: string,
  bytes: Uint8Array,
) {
  const sink = await storage.stage(output, staging, name);
  for (let start = 0; start < bytes.length; start += MIB) sink.write(bytes.subarray(start, start + MIB));
  return sink.close();
}

/** `pageLength` is how many names the server lists at once. */
export function storageSuite(makePlace: MakePlace, step: Step, pageLength = 10, oddNames = ODD_NAMES) {
  const open = async () => {
    const { storage, path } = await makePlace();
    const at = (...names: string[]) => joinPath(path, ...names);
    const names = async (folder = path) => (await storage.list(folder)).map(({ name }) => name).sort();
    return { storage, path, at, names };
  };
  describe.concurrent("files", () => files(open, pageLength, oddNames));
  describe.concurrent("cleaning", () => cleanSuite(makePlace));
  describe.concurrent("reading", () => reading(open));
  describe.concurrent("parts", () => parts(open));
  commitSuite(makePlace, step);
}

function files(open, pageLength: number, oddNames: string[]) {
  it("and folders are told apart, and from what is missing", async () => {
    const { storage, at, names } = await open();
    await storage.makeFolder(at("a/b"));
    await storage.write(at("a/file"), "text");
    await storage.write(at("a-file"), "");
    expect(await storage.stat(at("a/file"))).toMatchObject({ name: "file", kind: "file", sizeBytes: 4 });
    for (const folder of ["a", "a/", "a/b"]) expect((await storage.stat(at(folder))).kind).toBe("folder");
    expect(await storage.list(at("a"))).toContainEqual({
      ...(await storage.stat(at("a/file"))),
      modifiedAtMs: expect.any(Number),
    });
    expect([await names(), await names(at("a")), await names(at("a/b"))]).toEqual([
      ["a", "a-file"],
      ["b", "file"],
      [],
    ]);
    for (const path of [at("none"), at("a/fil"), at("a/file/below")])
      expect([await storage.stat(path), await storage.read(path), await names(path)]).toEqual([
        undefined,
        undefined,
        [],
      ]);
    await expect(storage.write(at("none/file"), "")).rejects.toThrow();

    for (const folder of ["a", "a/b", "none"]) await storage.removeIfEmpty(at(folder));
    expect(await names(at("a"))).toEqual(["file"]);
    for (const name of ["a", "none"]) await storage.remove(at(name));
    expect(await names()).toEqual(["a-file"]);
    await storage.remove(at("a-file"));
    expect(await names()).toEqual([]);
  });

  it("are created by exactly one of several callers", async () => {
    const { storage, at, names } = await open();
    const wins = await Promise.all([..."01234567"].map((text) => storage.create(at("race"), text)));
    expect(wins.filter(Boolean)).toHaveLength(1);
    expect([String(await storage.read(at("race"))), await names()]).toEqual([
      `${wins.indexOf(true)}`,
      ["race"],
    ]);
  });

  it("keep odd names through every operation", async () => {
    const { storage, path, at, names } = await open();
    for (const name of oddNames) {
      const [output, staging] = [at(name), at(name, "_staging")];
      await storage.makeFolder(staging);
      await storage.publish(output, [
        await stageBytes(storage, output, `${staging}/0`, name, Buffer.from(name)),
      ]);
      const [file] = await findFiles(storage, output);
      expect([file.path, String(await readFrom(storage, file, 0))]).toEqual([at(name, name), name]);
    }
    expect(await names()).toEqual(oddNames.toSorted());
    expect((await findFiles(storage, at("a?b/*"))).map(({ name }) => name)).toEqual(
      ["a b", "a+b", "a\\b"].filter((name) => oddNames.includes(name)),
    );
    for (const entry of await storage.list(path)) await storage.remove(entry.path);
    expect(await names()).toEqual([]);
  });

  it("are no input inside a table with a log, or inside an unfinished output", async () => {
    const { storage, at } = await open();
    for (const folder of ["table/_delta_log", "table/a=1", "job/_temporary/0", "job/a=1", "plain/a=1"]) {
      await storage.makeFolder(at(folder));
      await storage.write(at(folder, "file"), "x");
    }
    const list = (path) =>
      listInputs({ input: [{ path: at(path) }], output: { path: at("out") } }, () => storage, false);
    await expect(list("table/a=1/file")).rejects.toThrow("Delta");
    await expect(list("job/a=1")).rejects.toThrow("has not committed");
    expect(await list("plain/a=1")).toMatchObject({ files: [{ path: at("plain/a=1/file") }], warnings: [] });
  });

  it("are listed and removed past the server's first page", async () => {
    const { storage, at, names } = await open();
    const all = Array.from({ length: pageLength + 25 }, (_, i) => `${i} +%é&`);
    await storage.makeFolder(at("many"));
    await mapAtOnce(all, (name) => storage.write(at("many", name), ""));
    expect(await names(at("many"))).toEqual(all.toSorted());
    await storage.remove(at("many"));
    expect(await names()).toEqual([]);
  });
}

function reading(open) {
  it.each([0, 2 * MIB + 5])(
    "starts anywhere in a file of %i bytes, and may stop early",
    async (sizeBytes) => {
      const { storage, at } = await open();
      const bytes = numbered(sizeBytes);
      await storage.write(at("file"), bytes);
      const file = await storage.stat(at("file"));
      for (const position of [0, 1, MIB - 1, 2 * MIB + 4, 2 * MIB + 5, 3 * MIB])
        expect(
          (await readFrom(storage, file, position)).equals(bytes.subarray(position)),
          `${position}`,
        ).toBe(true);
      await (await storage.open(file, 0)).close();
    },
  );

  it("refuses a file that was replaced or removed since it was seen", async () => {
    const { storage, at } = await open();
    await storage.write(at("file"), "old");
    const file = await storage.stat(at("file"));
    for (const change of [() => storage.write(file.path, "newer"), () => storage.remove(file.path)]) {
      await change();
      for (const position of [0, 9])
        await expect(readFrom(storage, file, position)).rejects.toThrow("changed or was removed");
    }
  });
}

function parts(open) {
  it("appear only when published, whole, and however often that is done", async () => {
    const { storage, path, at, names } = await open();
    const contents = { empty: numbered(0), "in/folder": numbered(9), large: numbered(17 * MIB) };
    await storage.makeFolder(at("_staging"));
    await storage.write(at("empty"), "old");
    const staged = await mapAtOnce(Object.entries(contents), ([name, bytes]) =>
      stageBytes(storage, path, at(`_staging/${bytes.length}`), name, bytes),
    );
    const loser = await stageBytes(storage, path, at("_staging/loser"), "large", numbered(3));
    expect([await names(), String(await storage.read(at("empty")))]).toEqual([["_staging", "empty"], "old"]);

    let steps = 0;
    await storage.publish(path, staged, () => steps++);
    expect(steps).toBeGreaterThanOrEqual(staged.length);
    await storage.remove(at("_staging"));
    await storage.publish(path, staged);
    await expect(storage.publish(path, [loser])).rejects.toThrow("are gone");
    expect(await mapAtOnce([...staged, loser], (part) => storage.canPublish(path, part))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    for (const { name, sizeBytes } of staged)
      expect([(await storage.read(at(name))).equals(contents[name]), sizeBytes]).toEqual([
        true,
        contents[name].length,
      ]);
  });

  it("do not bring back staging that was removed", async () => {
    const { storage, path, at, names } = await open();
    await expect(stageBytes(storage, path, at("_staging/late"), "part", numbered(3))).rejects.toThrow(
      "are gone",
    );
    expect(await names()).toEqual([]);
  });
}
