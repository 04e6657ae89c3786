/** Our own jobs, against themselves in another size or setting. */
import { SAME_LINES_IN_ORDER } from "./agreement.ts";
import type { Contender } from "./contenders.ts";
import { Inputs } from "./inputs.ts";
import { race, type Setting } from "./race.ts";
import { HEADER, rowsOf } from "./table.ts";
import { linesOf, tableJoin, tablesOf, textOf, totalSort, wordCount } from "./works.ts";

export async function growth({ scale, runs, folder }: Setting): Promise<void> {
  const inputs = new Inputs(folder);
  const works: Record<string, (scale: number) => Promise<Contender>> = {
    "Total sort, 1 GB": async (size) => totalSort(await linesOf(inputs, "random", size)),
    "Word count, 500 MB": async (size) => wordCount(await textOf(inputs, size)),
  };
  console.log(HEADER);
  for (const [title, jobAt] of Object.entries(works)) {
    const larger = { ...(await jobAt(10 * scale)), name: "mapreduce, ten times the input", answer: "larger" };
    const contenders = [await jobAt(scale), larger];
    console.log(rowsOf(title, await race({ contenders, runs, folder, agreement: SAME_LINES_IN_ORDER })));
  }
}

export async function compression({ scale, runs, folder }: Setting): Promise<void> {
  const inputs = new Inputs(folder);
  const lines = await linesOf(inputs, "random", scale);
  const tables = await tablesOf(inputs, scale);
  const works: Record<string, (more: object) => Contender> = {
    "Total sort, 1 GB": (more) => totalSort(lines, more),
    "Join, 500 MB": (more) => tableJoin(tables, more),
  };
  console.log(HEADER);
  for (const [title, jobWith] of Object.entries(works)) {
    const contenders = ["none", "zstd"].map((name) => ({
      ...jobWith({ shuffle: { compression: name } }),
      name,
    }));
    console.log(rowsOf(title, await race({ contenders, runs, folder, agreement: SAME_LINES_IN_ORDER })));
  }
}
