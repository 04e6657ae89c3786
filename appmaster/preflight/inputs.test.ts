import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import { Folder } from "../../test/harness/folder.ts";
import { listInputs } from "./inputs.ts";

const UID = "0b8f3c1e-52aa-4c6d-9d0e-7f3b1a2c4d5e";
const MARKER = '{"version":1,"commit":1}\n';

/** A name that ends in a slash is an empty folder. */
function folderOf(names: string, contents = {}) {
  const folder = Folder.temporary();
  for (const name of names.split(" ")) {
    if (name.endsWith("/")) mkdirSync(folder.at(name), { recursive: true });
    else folder.write({ [name]: "x" });
  }
  return folder.write(contents);
}

async function list(given, entries, { storage = new VolumeStorage(), hasOwnFormat = false } = {}) {
  const folder = typeof given === "string" ? folderOf(given) : given;
  const input = [entries].flat().map((entry) => (typeof entry === "string" ? { path: entry } : entry));
  const spec = {
    input: input.map((entry) => ({ ...entry, path: folder.at(entry.path) })),
    output: { path: folder.at("in/own") },
  };
  const { files, ...rest } = await listInputs(spec, () => storage, hasOwnFormat);
  return { ...rest, names: files.map(({ path }) => path.slice(folder.path.length + 1)).join(" ") };
}

const quietly = (names, hiddenFiles = 0) => ({ names, hiddenFiles, warnings: [] });
const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

describe("hidden names", () => {
  const NAMES =
    "in/a.py in/_b.py in/.c in/_d/e.py in/_d/f in/_SUCCESS in/.a.py.crc in/_history/g in/_temporary/0/h";

  it.each([
    ["in", false, quietly("in/a.py", 3)],
    ["in", true, quietly("in/.c in/_b.py in/_d/e.py in/_d/f in/a.py")],
    ["in/*.py", false, quietly("in/a.py", 1)],
    ["in/*", true, quietly("in/.c in/_b.py in/_d/e.py in/_d/f in/a.py")],
    ["in/**", false, quietly("in/a.py", 3)],
    ["in/**/*.py", false, quietly("in/a.py", 2)],
    ["in/**/*.py", true, quietly("in/_b.py in/_d/e.py in/a.py")],
    ["in/_history", false, quietly("in/_history/g")],
  ])("in %s, with hidden: %s", async (path, hidden, expected) => {
    expect(await list(NAMES, { path, hidden })).toEqual(expected);
  });
});

describe("partitions' folders", () => {
  it.each([
    ["in/a=1/f in/_b=1/f", true, quietly("in/_b=1/f in/a=1/f")],
    ["in/a=1/f in/_b=1/f in/_c=1.txt", false, quietly("in/a=1/f", 2)],
    ["in/a=1/f", undefined, { warnings: saying(/such as a=1.*partitions to true/) }],
    ["in/f in/_b=1/f", undefined, { names: "in/f", warnings: saying(/such as _b=1/) }],
    ["in/a=1.txt", undefined, quietly("in/a=1.txt")],
  ])("%s, with partitions: %s", async (names, partitions, expected) => {
    expect(await list(names, { path: "in", partitions })).toMatchObject(expected);
  });

  it("do not count above the path", async () => {
    expect(await list("in/a=1/f", "in/a=1")).toEqual(quietly("in/a=1/f"));
  });
});

describe("an entry without files", () => {
  it("is a warning, which is one for any number of them", async () => {
    const { warnings } = await list("a b/_c d/", ["a", "b", "d"]);
    expect(warnings).toEqual(saying(/b holds no file but hidden names.* 1 more\. .*allowEmpty/));
  });

  it("is an error or nothing, as allowEmpty says", async () => {
    await expect(list("a b/", ["a", { path: "b", allowEmpty: false }, "c"])).rejects.toThrow(
      /input\[1\]: .*b holds no file.*\n.*input\[2\]: nothing matches/,
    );
    const entries = ["b", "c", "*.csv"].map((path) => ({ path, allowEmpty: true }));
    expect(await list("b/", entries)).toEqual(quietly(""));
  });
});

it("leaves out a file that is still being copied, and refuses to be given one", async () => {
  for (const path of ["in", "in/*", "in/**/*"]) {
    const expected = { names: "in/a", warnings: saying(/b._COPYING_ was left out, since .* it\. Run/) };
    expect(await list("in/a in/b._COPYING_", { path, hidden: true })).toMatchObject(expected);
  }
  await expect(list("in/b._COPYING_", "in/b._COPYING_")).rejects.toThrow("still being copied");
});

describe.each([
  ["Delta", "_delta_log/00000000000000000000.json"],
  ["Hudi", ".hoodie/hoodie.properties"],
  ["Iceberg", `metadata/00001-${UID}.metadata.json`],
  ["Iceberg", "metadata/v2.gz.metadata.json"],
])("a table of %s, with %s", (format, log) => {
  const folder = folderOf(`lake/t/${log} lake/t/data/_d=1/f.parquet lake/t/data/d=2/f.parquet lake/u/f.csv`);

  it("is refused, however the path reaches its files", async () => {
    const paths = "lake lake/t/ lake/t/data/_d=1 lake/t/data/d=2/f.parquet lake/*/data/*/* lake/**/*.parquet";
    for (const path of paths.split(" "))
      await expect(list(folder, path), path).rejects.toThrow(`lake/t is a table in the format ${format},`);
  });

  it("is no obstacle to a glob that takes none of them, or to reading its log", async () => {
    const glob = { path: "lake/**/*.csv", partitions: false };
    expect(await list(folder, glob)).toMatchObject({ names: "lake/u/f.csv", warnings: [] });
    expect(await list(folder, `lake/t/${log}`)).toEqual(quietly(`lake/t/${log}`));
  });

  it("is a warning under a module's own format", async () => {
    const { warnings } = await list(folder, "lake/t/data/d=2", { hasOwnFormat: true });
    expect(warnings).toEqual(saying(format));
  });
});

it("takes no other folder named metadata for a table's", async () => {
  const names = "in/data/a in/metadata/a.metadata.json";
  expect(await list(names, "in")).toEqual(quietly(names));
});

describe("another job's output", () => {
  it.each([
    [`in/_temporary/${UID}/plan.json`, "in in/part-* ."],
    ["in/.spark-staging-7/a=1/part-0", "in"],
    ["in/_temporary/0/task/part-1 in/part-0", "in in/part-0 in/part-* */part-0"],
    ["in/_temporary/0/ in/a=1/b=2/part-0", "in in/a=1 in/a=1/b=2/part-0"],
  ])("is refused with %s", async (names, paths) => {
    for (const path of paths.split(" "))
      await expect(list(names, path), path).rejects.toThrow(
        /in is the output of a job that has not committed/,
      );
  });

  it.each([
    [
      "an old result of Hadoop's beside staging",
      "in/_temporary/0/a in/_SUCCESS",
      "in/part-0",
      "in in/part-0",
    ],
    ["partitions that Spark will overwrite", "in/.spark-staging-7/a", "in/a=1/part-0", "in"],
    ["a whole partition", "in/_temporary/0/a in/a=1/_SUCCESS", "in/a=1/part-0", "in/a=1"],
    ["files beside staging of ours", `in/_temporary/${UID}/a`, "in/books/a", "in in/books"],
    ["a folder that is no partition", "in/_temporary/0/a", "in/books/a", "in/books"],
    ["an input that holds the job's own output", "in/own/_temporary/sent-1/a", "in/a", "in"],
  ])("is read: %s", async (_, others, file, paths) => {
    for (const path of paths.split(" "))
      expect(await list(`${others} ${file}`, { path, partitions: false }), path).toEqual(quietly(file));
  });

  it("is only warned of by a glob for other files", async () => {
    const names = `d/a/1.log d/other/_temporary/${UID}/plan.json`;
    expect(await list(names, "d/*/*.log")).toMatchObject({
      names: "d/a/1.log",
      warnings: saying("other is the output of a job that has not"),
    });
    await expect(list(names, "d/*/*")).rejects.toThrow("has not committed");
  });

  it("is warned of if only Spark's log tells which of its files were committed", async () => {
    for (const log of ["in/_spark_metadata/0", "in/_started_1 in/_committed_1 in/_started_2"])
      expect((await list(`in/part-0 ${log}`, "in")).warnings).toEqual(
        saying("which files of .*in were committed"),
      );
    expect(await list("in/part-0 in/_started_1 in/_committed_1", "in")).toEqual(quietly("in/part-0"));
  });

  it("is refused if its job failed, or warned of among others", async () => {
    const names = `runs/1/part-0 runs/2/_history/${UID}/report.json`;
    await expect(list(names, "runs/2")).rejects.toThrow("2 is the output of a job that failed");
    expect((await list(names, "runs")).warnings).toEqual(saying("2 is the output of a job that failed"));
  });

  it("is refused if it was committed while it was listed", async () => {
    const folder = folderOf(`in/_temporary/${UID}/a in/_commits/1 in/part-0`);
    class Racing extends VolumeStorage {
      override async list(path) {
        const children = await super.list(path);
        folder.write({ "in/part-1": "x", "in/_SUCCESS": MARKER });
        return children;
      }
    }
    await expect(list(folder, "in", { storage: new Racing() })).rejects.toThrow("while it was listed");
  });
});

it("asks nothing more of ordinary folders and whole outputs, and little of each folder above", async () => {
  const days = Array.from({ length: 20 }, (_, day) => `in/${day}`);
  const folder = folderOf(days.map((day) => `${day}/sub/part-0 ${day}/_SUCCESS ${day}/_commits/1`).join(" "));
  const listed = [];
  class Counting extends VolumeStorage {
    override list(path) {
      listed.push(path);
      return super.list(path);
    }
  }
  await list(folder, days, { storage: new Counting() });
  const above = folder.at("in").split("/").length;
  expect(listed).toHaveLength(2 * days.length + 3 * above);
});

describe("links", () => {
  const linked = (links) => {
    const folder = folderOf("in/a/f in/b/a/f");
    for (const [path, target] of Object.entries(links)) symlinkSync(target, folder.at(path));
    return folder;
  };

  it.each([
    [{ "in/x": "x" }, /x is a broken link, a loop of links/],
    [{ "in/x": "y", "in/y": "x" }, /[xy] is a broken link, a loop of links/],
    [{ "in/a/x": "..", "in/a/y": "..", "in/z": "." }, /[xyz] is a link to a folder that holds it/],
    [{ "in/a/x": "../b", "in/b/y": "../a" }, /[xy] is a link to a folder that holds it/],
  ])("%j are refused as a loop", async (links, message) => {
    for (const path of ["in", "in/**/*"]) await expect(list(linked(links), path)).rejects.toThrow(message);
  });

  it("are followed where the walk ends", async () => {
    expect((await list(linked({ "in/a/a": "../b/a" }), "in/a")).names).toBe("in/a/a/f in/a/f");
    expect((await list(linked({ "in/now": "." }), "in/now/a/*")).names).toBe("in/now/a/f");
  });
});
