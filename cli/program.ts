/** The subcommands that people type. Each loads only its own code. */
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addClusterCommands } from "./cluster-commands.ts";
import type { RunOptions } from "./commands/run.ts";
import { withJobOptions } from "./job-options.ts";

export const program = new Command("mapreduce")
  .description("Run MapReduce jobs, on this machine or on Kubernetes.")
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError()
  .addHelpText("after", "\nTo begin:\n  mapreduce init wordcount && mapreduce run wordcount/job.yaml");

program
  .command("init")
  .description("write a starter project, with types and a test")
  .argument("[folder]", "where to write it", ".")
  .option("--python", "in Python, in place of TypeScript")
  .addHelpText("after", "\nExample:\n  mapreduce init wordcount")
  .action(async (folder: string, { python }: { python?: boolean }) => {
    const { init } = await import("./commands/init/init.ts");
    await init(folder, python ? "python" : "typescript");
  });

withJobOptions(program.command("run"))
  .description("run a MapReduceJob on this machine")
  .argument(
    "<job>",
    "a YAML file with one or more MapReduceJobs, whose relative paths start at its folder, - for standard input, or a module",
  )
  .option("--output <path>", "write to this folder in place of spec.output.path; - prints the result")
  .option(
    "--sample <records>",
    "try the job on the first records of each input, and print the result",
    wholeNumberUpTo(1_000_000_000),
  )
  .option("--until <step>", "stop after this step, and write its result to --output as JSON Lines")
  .option(
    "--workers <count>",
    "how many worker processes to run (default: one per core)",
    wholeNumberUpTo(9999),
  )
  .option(
    "--storage-wait <seconds>",
    "how long to wait for a storage that is away (default: 900)",
    wholeNumberUpTo(9999),
  )
  .addOption(
    new Option("--inspect [port]", "stop in the module's code, and wait for a debugger")
      .preset("9229")
      .argParser(wholeNumberUpTo(65_535)),
  )
  .option("--profile", "show where the module's time goes")
  .addOption(
    new Option("-o <format>", "print the job's end as data, in place of its counters").choices(["json"]),
  )
  .option("--ui", "follow the job on a web page, which stays open after it until Ctrl-C")
  .option("--verbose", "show the logs of the AppMaster and the workers")
  .addHelpText(
    "after",
    "\nExamples:\n  mapreduce run job.yaml\n  mapreduce run count.ts --input 'books/*.txt' --output counts\n  mapreduce run job.yaml --until links --output links\n  mapreduce run job.py --input books --sample 100",
  )
  .action(async (path: string, options: RunOptions) => {
    const { run } = await import("./commands/run.ts");
    process.exitCode = await run(path, options);
  });

addClusterCommands(program);

withOwnOptions("streaming", "run a Hadoop Streaming job; see streaming -help", async (words) => {
  const { streaming } = await import("./hadoop/streaming/main.ts");
  return streaming(words);
});

withOwnOptions("hadoop", "stand in for the hadoop command; see hadoop -help", async (words) => {
  const { hadoop } = await import("./hadoop/main.ts");
  return hadoop(words);
});

function wholeNumberUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9][0-9]*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

/** Hadoop's options are not commander's kind, so these commands get every word after their name. */
function withOwnOptions(name: string, description: string, run: (words: string[]) => Promise<number>): void {
  program
    .command(name)
    .description(description)
    .argument("[args...]")
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (words: string[]) => {
      process.exitCode = await run(words);
    });
}
