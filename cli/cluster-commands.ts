/** The words and the help of the commands that reach a cluster. Their code loads only when one runs. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { OUTPUT_FORMAT_NAMES } from "../api/names.ts";
import { withJobOptions } from "./job-options.ts";

const EXAMPLES = {
  submit: `
A relative path is of this machine, and its files are sent along. A full path is of the job's volumes.
Ctrl-C leaves the job running.

Examples:
  mapreduce submit job.yaml -n team
  mapreduce submit count.ts --claim data:/data --input books --output /data/counts
  mapreduce submit count.ts --env-from-secret s3 --input s3://lake/books --output s3://lake/counts`,
  backfill: `
A date stands for its whole day, and a time without an offset is in the schedule's zone. The jobs run one after
another, and if one fails the later ones do not run. Ctrl-C leaves them running.

Example:
  mapreduce backfill sessions --from 2026-03-01 --to 2026-03-07`,
  status: `
Examples:
  mapreduce status mrcj/sessions    a schedule, and its jobs
  mapreduce status -o wide          the jobs of the namespace, and why any waits or failed
  mapreduce status wordcount -w     follow one job, and exit as it does
  mapreduce status ./counts         the last job that wrote to an output`,
  logs: `
Examples:
  mapreduce logs wordcount -f
  mapreduce logs wordcount map-3 --attempt 0
  mapreduce logs pagerank rank.2        round 2 of the step rank
  mapreduce logs ./counts reduce`,
  cat: `
Examples:
  mapreduce cat wordcount | head               a job's output, wherever it is
  mapreduce cat s3://lake/counts               a path that this machine can reach
  mapreduce cat ./totals -o jsonl | jq .       the rows of Parquet, CSV or records
  mapreduce cat /data/counts --claim data:/data`,
  finish: `
A job that failed in the middle of its commit leaves an output that cat refuses. This moves the rest into place.
Examples:
  mapreduce finish wordcount                   a job's output, wherever it is
  mapreduce finish s3://lake/counts            a path that this machine can reach
  mapreduce finish /data/counts --claim data:/data`,
  clean: `
It removes staging whose job is known to be over, and never a part. It says what it kept, and why.

Examples:
  mapreduce clean s3://lake/counts --dry-run
  mapreduce clean /data/daily --claim data:/data --history-older-than 30d`,
  cancel: `
Example:
  mapreduce cancel wordcount -n team`,
  ui: `
Examples:
  mapreduce ui -n team        the jobs of a namespace, running and finished
  mapreduce ui counts         the jobs that wrote to an output, here or at a URL such as s3://…
  mapreduce ui report.json    one job's report`,
};

export function addClusterCommands(program: Command): void {
  const command = (name: keyof typeof EXAMPLES, description: string): Command =>
    program.command(name).description(description).addHelpText("after", EXAMPLES[name]);

  withCluster(
    withAccess(withJobOptions(command("submit", "run a job on the cluster, and follow it")))
      .argument("<job>", "a YAML file with a MapReduceJob, - for standard input, or a module")
      .option("--output <path>", "write to this folder in place of spec.output.path")
      .option("--name <name>", "the job's name (default: the manifest's, or a new one)")
      .option("--image <image>", "the workers' image")
      .option("-d, --detach", "submit, and do not follow")
      .option("--attach", "if a job of this name and spec exists, follow that one")
      .addOption(
        new Option(
          "--print",
          "submit nothing, and print what kubectl apply needs; also for a schedule",
        ).conflicts(["attach", "detach", "o"]),
      )
      .addOption(
        new Option("-o <format>", "print the job at the end, in place of its counters").choices([
          "json",
          "yaml",
          "name",
        ]),
      ),
  ).action((path, options) =>
    launch(async () => (await import("./commands/submit.ts")).submitJob(path, options)),
  );

  withCluster(
    command("backfill", "run a schedule's jobs for a range of past times")
      .argument("<schedule>", "the name of a MapReduceCronJob")
      .requiredOption("--from <time>", "the first date or time, which is included")
      .requiredOption("--to <time>", "the last date or time, which is included")
      .option("--dry-run", "show each time with its variables, and submit nothing")
      .option("-d, --detach", "submit, and do not follow"),
  ).action((name, options) =>
    launch(async () => (await import("./commands/backfill.ts")).backfill(name, options)),
  );

  withCluster(
    command("status", "show a job or a schedule, or list those of a namespace")
      .argument("[job]", "a job's name, mrcj/NAME for a schedule, or the path of an output or a report")
      .option("-w, --watch", "follow the job to its end, and exit as it did")
      .addOption(
        new Option("-o, --output <format>", "as in kubectl").choices(["json", "yaml", "name", "wide"]),
      ),
  ).action((job, options) => launch(async () => (await import("./commands/status.ts")).status(job, options)));

  withCluster(
    command("logs", "show what a job's tasks printed, also after their pods are gone")
      .argument("<job>", "a job's name, or the path of an output or a report")
      .argument(
        "[task]",
        "a task such as map-3, a role such as reduce, or with steps: rank, rank.map-3, rank.2.map-3",
      )
      .option("--attempt <number>", "only this attempt, from 0", attemptNumber)
      .option("-f, --follow", "go on until the job ends"),
  ).action((job, task, options) =>
    launch(async () => (await import("./commands/logs.ts")).logs(job, task, options)),
  );

  withCluster(
    withAccess(command("cat", "print an output, unpacked"))
      .addOption(new Option("-o, --output <form>", "print the rows of any format").choices(["jsonl"]))
      .addOption(
        new Option("--format <name>", "the files' format, where nothing tells it").choices(
          OUTPUT_FORMAT_NAMES,
        ),
      )
      .argument("<job>", "a job's name, or a file, a folder or a glob"),
  ).action((job, options) => launch(async () => (await import("./commands/cat.ts")).cat(job, options)));

  withCluster(
    withAccess(command("finish", "finish a commit that was cut short")).argument(
      "<job>",
      "a job's name, or its output",
    ),
  ).action((job, options) => launch(async () => (await import("./commands/finish.ts")).finish(job, options)));

  withCluster(
    withAccess(command("clean", "remove what ended jobs have left in outputs"))
      .argument("<path>", "an output, a folder with outputs below it, or mrj/NAME for a job's output")
      .option("--dry-run", "say what would go, and remove nothing")
      .option(
        "--history-older-than <age>",
        "also remove reports and bad records of this age, such as 30d",
        age,
      )
      .option(
        "--checkpoint-older-than <age>",
        "also remove checkpoints that nothing has been added to for this long",
        age,
      )
      .option(
        "--abandoned <id>",
        "remove this staging though its job's end cannot be proved; may be repeated",
        add,
      ),
  ).action((path, options) => launch(async () => (await import("./commands/clean.ts")).clean(path, options)));

  withCluster(command("cancel", "stop a job, and keep its history").argument("<job>", "a job's name")).action(
    (job, options) => launch(async () => (await import("./commands/cancel.ts")).cancel(job, options)),
  );

  withCluster(
    command("ui", "serve a web page of jobs on this machine's loopback address")
      .argument("[path]", "an output or a report, in place of the cluster")
      .option("--port <number>", "the port (default: any free one)", portNumber),
  ).action((path, options) => launch(async () => (await import("./commands/ui.ts")).ui(path, options)));
}

function withCluster(command: Command): Command {
  return command
    .option("-n, --namespace <name>", "the namespace (default: that of the context)")
    .option("--context <name>", "the kubeconfig's context")
    .option("--kubeconfig <path>", "the kubeconfig");
}

function withAccess(command: Command): Command {
  return command
    .option("--claim <name:path>", "mount this claim there; may be repeated", add)
    .option(
      "--env-from-secret <name>",
      "make a Secret's keys variables, such as those of S3; may be repeated",
      add,
    );
}

function add(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** In milliseconds. */
function age(text: string): number {
  const [, count, unit = ""] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  const seconds = { s: 1, m: 60, h: 3600, d: 86_400 }[unit];
  if (!seconds) throw new InvalidArgumentError("Give a whole number with s, m, h or d, such as 30d.");
  return 1000 * seconds * Number(count);
}

function attemptNumber(text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 0.");
  return Number(text);
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

async function launch(work: () => Promise<number>): Promise<void> {
  const { asClusterCommand } = await import("./cluster/command.ts");
  process.exitCode = await asClusterCommand(work);
}
