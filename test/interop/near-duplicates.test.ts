import { expect, it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { Random } from "../harness/random.ts";
import { wheelsFolder } from "../wheels/wheels.ts";
import { duck } from "./formats/duck.ts";

interface Document {
  id: string;
  text: string;
}

const example = new Folder("examples/near-duplicates");
const env = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: wheelsFolder(), XDG_CACHE_HOME: Folder.temporary().path };

/** Without documents, it runs on the example's own. */
async function run(documents?: Document[]) {
  const folder = Folder.temporary({
    "job.yaml": example.text("job.yaml"),
    "near_duplicates.py": example.text("near_duplicates.py"),
    "input/all.jsonl":
      documents?.map((each) => JSON.stringify(each)).join("\n") ?? example.text("input/notices.jsonl"),
  });
  const { code, stderr } = await mapreduce(["run", folder.at("job.yaml"), "--workers", "2"], { env });
  expect(code, stderr).toBe(0);
  expect(stderr).not.toContain("Warning");
  const rows: string[][] = await duck(folder, "SELECT id, text FROM read_parquet('out/part-*') ORDER BY id");
  return rows.map(([id, text]) => ({ id, text }));
}

/** Lone texts, a crowd of copies, and chains in which each text is near the last, until the ends have little in common. */
function corpus(): Document[] {
  const random = new Random(11);
  const words = (length: number) => Array.from({ length }, () => `wörd${random.between(1, 5000)}`);
  const chain = (length: number) => {
    const all = words(120 + 3 * length);
    return Array.from({ length }, (_, i) => all.slice(3 * i, 3 * i + 120).join(" "));
  };
  const texts = [
    ...Array.from({ length: 100 }, () => words(random.between(1, 100)).join(" ")),
    ...Array(300).fill(words(10).join(" ")),
    ...[2, 3, 10, 60].flatMap(chain),
    "",
  ];
  return texts.map((text, i) => ({ id: `${random.between(1000, 9999)}-${i}`, text }));
}

/** With no hashing: each pair of texts is compared, and the smallest id of each connected set stays. */
function plainlyKept(documents: Document[]): Document[] {
  const shingled = documents.map((document) => {
    const words = document.text.split(" ");
    const runs = Array.from({ length: Math.max(1, words.length - 4) }, (_, i) => words.slice(i, i + 5));
    return { document, shingles: new Set(runs.map(String)) };
  });
  const isNear = (a: Set<string>, b: Set<string>) => {
    const common = [...a].filter((shingle) => b.has(shingle)).length;
    return common / (a.size + b.size - common) > 0.8;
  };
  const left = new Set(shingled.sort((a, b) => (a.document.id < b.document.id ? -1 : 1)));
  const kept: Document[] = [];
  for (const smallest of left) {
    kept.push(smallest.document);
    left.delete(smallest);
    const reached = [smallest];
    for (const { shingles } of reached) {
      const near = [...left].filter((other) => isNear(shingles, other.shingles));
      for (const other of near) left.delete(other);
      reached.push(...near);
    }
  }
  return kept;
}

it("keeps one of each notice in its own input", async () => {
  const kept = await run();
  expect(kept.map(({ id }) => id)).toEqual(["ferry", "lighthouse", "market"]);
});

it("keeps what a comparison of all pairs keeps", async () => {
  const documents = corpus();
  const expected = plainlyKept(documents);
  expect(expected).toHaveLength(106);
  expect(await run(documents)).toEqual(expected);
});

it("keeps all of a corpus without duplicates", async () => {
  const documents = corpus().slice(0, 5);
  expect(await run(documents)).toEqual(plainlyKept(documents));
});
