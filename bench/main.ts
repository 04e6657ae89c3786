/** `npm run bench`. docs/performance.md explains its commands. */

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command } from "commander";
import { chartOf } from "./chart.ts";
import { checkpoint } from "./checkpoint.ts";
import { onCluster } from "./cluster/main.ts";
import { TOOLS } from "./contenders.ts";
import { GROWTH_PARTS, growth } from "./growth/main.ts";
import { Inputs } from "./inputs.ts";
import { latency } from "./latency.ts";
import { projection } from "./projection.ts";
import { type Result, race, type Setting } from "./race.ts";
import { againstRelease, RELEASED_WORKS } from "./released.ts";
import { rounds } from "./rounds.ts";
import { HEADER, rowsOf } from "./table.ts";
import { compression, encryption } from "./variations.ts";
import { WORKS } from "./works.ts";

interface Options {
  scale: number;
  runs: number;
  folder?: string;
}

process.env.AWS_EC2_METADATA_DISABLED = "true";
// It would make a system call of each line that a Python script prints.
delete process.env.PYTHONUNBUFFERED;
// Each Node would read the certificates as it starts, and no job here needs them. Only npm may.
process.env.REGISTRY_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? "";
delete process.env.NODE_EXTRA_CA_CERTS;

const program = new Command("npm run bench --")
  .option("--scale <factor>", "multiply the inputs' sizes by this", Number, 1)
  .option("--runs <count>", "how many rounds to take the median of", Number, 3)
  .option("--folder <path>", "keep the inputs here, for the next time");

program
  .command("peers", { isDefault: true })
  .description("run each work beside Hadoop, Spark, GNU sort and DuckDB")
  .addArgument(new Argument("[works...]", "default: all").choices(Object.keys(WORKS)))
  .option("--no-peers", "install nothing, and run only us and GNU sort")
  .option("--only <peer>", "leave out the other peers, such as all but DuckDB")
  .option("--chart <file>", "write an SVG of the times")
  .action((names: string[], { peers, only, chart }: { peers: boolean; only?: string; chart?: string }) =>
    inFolder(async ({ folder, scale, runs }) => {
      if (peers) execFileSync("bench/peers/install", [TOOLS], { stdio: "inherit" });
      console.log(HEADER);
      const results = new Map<string, Result[]>();
      for (const [name, work] of Object.entries(WORKS)) {
        if (names.length > 0 && !names.includes(name)) continue;
        if (work.needsPeers && !peers) {
          console.log(`| ${work.title} | left out, since it needs what the peers bring |`);
          continue;
        }
        const contenders = (await work.contenders(new Inputs(folder), scale)).filter(
          ({ isPeer, name }) => !isPeer || (peers && name.startsWith(only ?? "")),
        );
        const own = await race({ ...work, contenders, runs, folder });
        results.set(work.title, own);
        console.log(rowsOf(work.title, own, work.runsCommands));
      }
      if (chart) writeFileSync(chart, chartOf(results));
    }),
  );

program
  .command("released")
  .description("run each work beside the released commit, which is built from git history")
  .addArgument(new Argument("[works...]", "default: all").choices(RELEASED_WORKS.map(([name]) => name)))
  .action((names: string[]) => inFolder((setting) => againstRelease(names, setting)));

program
  .command("rounds")
  .description("measure the time of a loop's round, and scratch space after 10 and 100 rounds")
  .action(() => inFolder(rounds));

program
  .command("growth")
  .description("hold CPU time and memory to their bounds at ten times the size")
  .addArgument(new Argument("[parts...]", "default: all").choices(Object.keys(GROWTH_PARTS)))
  .action((names: string[]) => inFolder((setting) => growth(names, setting)));

program
  .command("latency")
  .description("run jobs of many small objects on S3, with and without a delay on each request")
  .action(() => inFolder(latency));

program
  .command("checkpoint")
  .description("measure what a checkpoint costs, and what it saves when the input grows")
  .action(() => inFolder(checkpoint));

program
  .command("compression")
  .description("run a sort and a join with each shuffle.compression")
  .action(() => inFolder(compression));

program
  .command("encryption")
  .description("run the sort with and without TLS between its processes")
  .action(() => inFolder(encryption));

program
  .command("projection")
  .description("measure what tasks cost, and simulate sorts of 1 TB and 100 TB")
  .action(() => inFolder(projection));

program.command("cluster", { hidden: true }).action(() => inFolder(onCluster));

async function inFolder(work: (setting: Setting) => Promise<void>): Promise<void> {
  const options = program.opts<Options>();
  const folder = resolve(options.folder ?? mkdtempSync(join(tmpdir(), "mapreduce-bench-")));
  mkdirSync(folder, { recursive: true });
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, scale ${options.scale}\n`);
  try {
    await work({ ...options, folder });
  } finally {
    if (!options.folder) rmSync(folder, { recursive: true });
  }
}

await program.parseAsync();
