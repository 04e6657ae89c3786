/** What would change a result is refused. What only leaves something undone gets a warning. */
import { type Flag, refusal, splitPair } from "./arguments.ts";
import { builtIn } from "./classes.ts";
import type { Request } from "./request.ts";

const JAVA_INT_MAX = 2 ** 31 - 1;

const CLASS_PROPERTIES = [
  "mapreduce.input.pathFilter.class",
  "mapreduce.job.inputformat.class",
  "mapreduce.job.map.class",
  "mapreduce.job.combine.class",
  "mapreduce.job.partitioner.class",
  "mapreduce.job.reduce.class",
  "mapreduce.job.outputformat.class",
  "stream.recordreader.class",
  "stream.io.identifier.resolver.class",
];

const SKIPPING = "Records are never skipped here: catch the error in the command.";
const NUMBER_PROPERTIES: [name: string, isHarmless: (value: number) => boolean, advice: string][] = [
  ["mapreduce.map.skip.maxrecords", (value) => value <= 0, SKIPPING],
  ["mapreduce.reduce.skip.maxgroups", (value) => value <= 0, SKIPPING],
  ["mapreduce.reduce.failures.maxpercent", (value) => value <= 0, "Every reducer must succeed here."],
  [
    "mapreduce.input.linerecordreader.line.maxlength",
    (value) => value >= JAVA_INT_MAX,
    "Drop the long lines in the mapper.",
  ],
];

const IDLE_FLAGS: [Flag, why: string][] = [
  ["libjars", "no Java runs here"],
  ["jt", "the job runs on this machine, or on Kubernetes with --cluster"],
  ["tokenCacheFile", "Hadoop's tokens are not used here"],
  ["mapdebug", "a failure is reported with the end of the command's stderr"],
  ["reducedebug", "a failure is reported with the end of the command's stderr"],
];

const SINGLE_FLAGS: Flag[] = [
  ...(["output", "mapper", "combiner", "reducer", "numReduceTasks"] as const),
  ...(["inputformat", "outputformat", "partitioner", "io"] as const),
];

export function refuseUnsupported({ args, properties }: Request): void {
  const reader = args.first("inputreader")?.split(",")[0];
  if (reader !== undefined) {
    const advice = "Cut the records with -D textinputformat.record.delimiter, or in the mapper.";
    throw refusal(`-inputreader: the Java class ${reader} cannot run here. ${advice}`);
  }
  for (const property of CLASS_PROPERTIES) {
    const name = properties.word(property);
    if (name) throw refusal(`${property}: the Java class ${name} cannot run here. Leave the property out.`);
  }
  const committer = properties.word("mapred.output.committer.class");
  if (committer) builtIn("mapred.output.committer.class", committer, { FileOutputCommitter: true });
  for (const [property, isHarmless, advice] of NUMBER_PROPERTIES) {
    const value = properties.integer(property);
    if (value === undefined || isHarmless(value)) continue;
    throw refusal(`${property}=${value} is not supported. ${advice}`);
  }
}

export function warnOfIgnored({ args, properties, warn }: Request): void {
  for (const [flag, why] of IDLE_FLAGS) if (args.has(flag)) warn(`-${flag} is ignored: ${why}.`);
  for (const text of args.all("D", "jobconf").filter((text) => !splitPair(text))) {
    warn(`The property "${text}" has no value, so as in Hadoop it is ignored. Write -D NAME=VALUE.`);
  }
  for (const flag of SINGLE_FLAGS) {
    if (new Set(args.all(flag)).size > 1) warn(`-${flag} is given twice, and as in Hadoop the first counts.`);
  }
  if (properties.boolean("mapreduce.fileoutputcommitter.marksuccessfuljobs") === false) {
    warn("mapreduce.fileoutputcommitter.marksuccessfuljobs is ignored: _SUCCESS is always written.");
  }
}
