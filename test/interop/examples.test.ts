import { expect, it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { countWords } from "../harness/words.ts";

const text = new Folder("examples/wordcount/input").text("harbour.txt");
const lines = text.split("\n").slice(0, -1);
const session = (visitor, time, pages) =>
  JSON.stringify({ visitor, start: `2024-05-01T${time}:00.000Z`, pages });

const EXPECTED = {
  grep: lines.filter((line) => line.includes("herring")).map((line) => `harbour.txt:${line}`),
  "inverted-index": expect.arrayContaining([
    '{"word":"boats","documents":["boats.txt","gulls.txt"]}',
    '{"word":"dawn","documents":["boats.txt","market.txt"]}',
  ]),
  join: [
    "boat,fish,kilos,port",
    '7,herring,1250.5,"North Quay, berth 2"',
    "12,cod,310,South Quay",
    "12,crab,18,South Quay",
  ],
  python: countWords([text]),
  sessions: [
    session("v1", "09:00", ["/", "/boats"]),
    session("v1", "14:00", ["/prices"]),
    session("v2", "09:02", ["/tides"]),
  ],
  sort: lines.toSorted(),
};

it("knows what each example should give", () => {
  // The word count is what `npm start` runs, so `npm test` checks it.
  // Those that have steps are checked in steps.test.ts.
  // Those that install packages have test files of their own names.
  // The nightly one runs in test/cluster/schedules.test.ts.
  const others = [
    "README.md",
    "embeddings",
    "k-means",
    "near-duplicates",
    "nightly",
    "pagerank",
    "tf-idf",
    "wordcount",
  ];
  expect(new Folder("examples").names()).toEqual([...Object.keys(EXPECTED), ...others].sort());
});

it.concurrent.each(Object.entries(EXPECTED))("runs the example %s", async (name, expected) => {
  const out = Folder.temporary().sub("out");
  const { code, stderr } = await mapreduce(["run", `examples/${name}/job.yaml`, "--output", out.path]);
  expect(code, stderr).toBe(0);
  expect(out.lines()).toEqual(expected);
});
