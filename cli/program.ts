/** The subcommands that people type. Each loads only its own code. */
import { Command, InvalidArgumentError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addClusterCommands } from "./cluster-commands.ts";
import type { RunOptions } from "./commands/run.ts";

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
  .addHelpText("after", "\nExample:\n  mapreduce init wordcount")
  .action(async (folder: string) => {
    const { init } = await import("./commands/init/init.ts");
    await init(folder);
  });

program
  .command("run")
  .description("run a MapReduceJob on this machine")
  .argument("<job>", "a YAML file with a MapReduceJob, whose relative paths start at its folder, or a module")
  .option("--input <path...>", "read these files, folders or globs; NAME=PATH changes one named entry")
  .option("--output <path>", "write to this folder in place of spec.output.path")
  .option("--until <step>", "stop after this step, and write its result to --output as JSON Lines")
  .option("--workers <count>", "how many worker processes to run (default: one per core)", wholeNumber)
  .option(
    "--storage-wait <seconds>",
    "how long to wait for a storage that is away (default: 900)",
    wholeNumber,
  )
  .option("--ui", "follow the job on a web page, which stays open after it until Ctrl-C")
  .option("--verbose", "show the logs of the AppMaster and the workers")
  .addHelpText(
    "after",
    "\nExamples:\n  mapreduce run job.yaml\n  mapreduce run count.ts --input 'books/*.txt' --output counts\n  mapreduce run job.yaml --until links --output links",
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

function wholeNumber(text: string): number {
  if (!/^[1-9][0-9]{0,3}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
  return Number(text);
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
