/** What a checkpoint costs a job that is not disturbed, and what it saves one whose input has grown. */
import { linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { assert, present } from "../platform/assert.ts";
import { SAME_LINES, SAME_LINES_IN_ORDER } from "./agreement.ts";
import { type Contender, ours } from "./contenders.ts";
import { Inputs, zipfText } from "./inputs.ts";
import { median } from "./measure.ts";
import { race, runOnce, type Setting } from "./race.ts";
import { HEADER, rowsOf } from "./table.ts";
import { moduleOf } from "./work.ts";
import { linesOf, totalSort } from "./works.ts";

const FILES = 100;
const FILE_BYTES = 1e7;

export async function checkpoint(setting: Setting): Promise<void> {
  const { scale, runs, folder } = setting;
  const inputs = new Inputs(folder);
  const fileBytes = FILE_BYTES * scale;
  // One more than the jobs start with.
  const source = await inputs.files("text", zipfText, (FILES + 1) * fileBytes, fileBytes);
  const files = readdirSync(source)
    .sort()
    .map((name) => join(source, name));
  const text = mkdtempSync(join(folder, "text-"));
  const link = (number: number): void =>
    linkSync(present(files[number], "a file of text"), join(text, `${number}.txt`));
  for (let number = 0; number < FILES; number++) link(number);
  const wordCount = (more: object): Contender =>
    ours({ input: [{ path: text }], module: moduleOf("word-count"), ...more });
  const lines = await linesOf(inputs, "random", scale);
  const works = [
    { title: "Word count, 1 GB in 100 files", jobWith: wordCount, agreement: SAME_LINES },
    {
      title: "Total sort, 1 GB",
      jobWith: (more: object) => totalSort(lines, more),
      agreement: SAME_LINES_IN_ORDER,
    },
  ];
  console.log(HEADER);
  for (const { title, jobWith, agreement } of works) {
    const contenders = [
      { ...jobWith({}), name: "without a checkpoint" },
      { ...jobWith({ checkpoint: {} }), name: "with one" },
    ];
    console.log(rowsOf(title, await race({ contenders, runs, folder, agreement })));
  }
  await growing(
    setting,
    wordCount,
    () => link(FILES),
    () => rmSync(join(text, `${FILES}.txt`)),
  );
  rmSync(text, { recursive: true });
}

async function growing(
  { runs, folder }: Setting,
  jobWith: (more: object) => Contender,
  grow: () => void,
  shrink: () => void,
): Promise<void> {
  const path = join(folder, "checkpoint");
  const kept = jobWith({ checkpoint: { path, keep: true } });
  const shares: { grown: number; same: number }[] = [];
  for (let round = 0; round < runs; round++) {
    mkdirSync(path);
    await runOnce(kept, folder, undefined);
    grow();
    const full = await runOnce(jobWith({}), folder, SAME_LINES.summary);
    const grown = await runOnce(kept, folder, SAME_LINES.summary);
    const same = await runOnce(kept, folder, SAME_LINES.summary);
    assert(grown.checked === full.checked && same.checked === full.checked, "a checkpoint changes no line");
    assert(
      /Launched map tasks=0\s+Launched reduce tasks=0/.test(same.stdout),
      "no task runs where nothing has changed",
    );
    shares.push({ grown: grown.seconds / full.seconds, same: same.seconds / full.seconds });
    shrink();
    rmSync(path, { recursive: true });
  }
  console.log(
    "\n| The word count with keep | Time over that of a full run without a checkpoint |\n|---|---|",
  );
  console.log(`| After 1% more files | ${median(shares.map(({ grown }) => grown)).toFixed(2)} |`);
  console.log(`| With nothing changed | ${median(shares.map(({ same }) => same)).toFixed(2)} |`);
}
