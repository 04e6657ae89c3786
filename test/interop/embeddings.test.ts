import { expect, it } from "vitest";
import { parse } from "yaml";
import { succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { duck } from "./formats/duck.ts";
import { HUB_CACHE, WHEELS } from "./tools.ts";

const example = new Folder("examples/embeddings");
const { spec } = parse(example.text("job.yaml"));
/** The first two mean much the same, and so do the next two, and the last two. */
const sentences = example.text("input/sentences.txt").trimEnd().split("\n");
const offline = {
  PIP_NO_INDEX: "1",
  PIP_FIND_LINKS: WHEELS,
  XDG_CACHE_HOME: Folder.temporary().path,
  HF_HUB_OFFLINE: "1",
};

async function embed(changes: object, hubCache: string) {
  const files = Object.fromEntries(
    ["embeddings.py", "input/sentences.txt"].map((name) => [name, example.text(name)]),
  );
  const env = { ...offline, HF_HUB_CACHE: hubCache };
  const { folder, counters } = await succeed(
    { ...spec, ...changes },
    { files, env, args: ["--workers", "1"] },
  );
  const rows: [string, number[]][] = await duck(
    folder,
    "SELECT text, vector FROM read_parquet('out/part-*')",
  );
  expect(rows.map(([text]) => text)).toEqual(sentences);
  return {
    vectors: rows.map(([, vector]) => vector),
    counters,
    tasks: Object.keys(folder.sub("out").parts()).length,
  };
}

function dot(a: number[], b: number[]) {
  return a.reduce((sum, each, i) => sum + each * b[i], 0);
}

it("puts similar sentences nearest, and loads a model from a folder once for several tasks", async () => {
  const { vectors } = await embed({}, HUB_CACHE);
  const nearest = vectors.map((vector, i) => {
    const scores = vectors.map((other, j) => (i === j ? -1 : dot(vector, other)));
    return scores.indexOf(Math.max(...scores));
  });
  expect(nearest).toEqual([1, 0, 3, 2, 5, 4]);
  expect(vectors[0]).toHaveLength(384);

  const cached = new Folder(HUB_CACHE).sub("models--Xenova--all-MiniLM-L6-v2");
  const params = { model: cached.at("snapshots", cached.text("refs/main")) };
  const split = await embed({ params, map: { splitSize: 64 } }, Folder.temporary().path);
  expect(split.tasks).toBeGreaterThan(2);
  expect(split.counters["models loaded"]).toBe(1);
  // Other batches give the same vectors, each with a length of 1.
  for (const [i, vector] of split.vectors.entries()) expect(dot(vector, vectors[i])).toBeCloseTo(1, 4);
});
