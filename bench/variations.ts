/** Our own jobs, against themselves in another setting. */
import { POD_VARIABLES } from "../platform/pod-environment.ts";
import { SAME_LINES_IN_ORDER } from "./agreement.ts";
import type { Contender } from "./contenders.ts";
import { Inputs } from "./inputs.ts";
import { race, type Setting } from "./race.ts";
import { HEADER, rowsOf } from "./table.ts";
import { linesOf, tableJoin, tablesOf, totalSort } from "./works.ts";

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

/** A job on one machine has no chart. Its processes inherit the variable by which the operator asks for TLS. */
export async function encryption({ scale, runs, folder }: Setting): Promise<void> {
  const plain = totalSort(await linesOf(new Inputs(folder), "random", scale));
  const contenders: Contender[] = [
    { ...plain, name: "plain" },
    {
      name: "with TLS",
      command: (output) => ["env", `${POD_VARIABLES.encrypted}=true`, ...plain.command(output)],
    },
  ];
  console.log(HEADER);
  console.log(
    rowsOf("Total sort, 1 GB", await race({ contenders, runs, folder, agreement: SAME_LINES_IN_ORDER })),
  );
}
