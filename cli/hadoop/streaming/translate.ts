/** Turns the arguments of Hadoop Streaming into a spec. No I/O happens here. */
import { KIB, LIMITS } from "../../../api/limits.ts";
import type { Role } from "../../../api/names.ts";
import { FRAMINGS, type StreamingSpec } from "../../../api/spec/streaming.ts";
import type { JobSpec } from "../../../api/spec.ts";
import type { Arguments } from "./arguments.ts";
import { FileSystem } from "./file-system.ts";
import { outputOf, readingOf } from "./formats.ts";
import { orderingOf } from "./ordering.ts";
import { type Program, programsOf, variablesOf } from "./programs.ts";
import { type Properties, type Property, withOldNames } from "./properties.ts";
import type { Request } from "./request.ts";
import { type SideFile, sideFilesOf } from "./side-files.ts";
import { refuseUnsupported, warnOfIgnored } from "./unsupported.ts";

const MAX_SORT_MB = 1024;
const MAX_ATTEMPTS = 100;
const MAX_PATH_LIST_CHARS = 32 * KIB;
const CREDENTIAL = /^fs\..*(secret|password|token|access\.?key|account\.key)/i;

export interface Translation {
  /** Without its side files, which a cluster is sent in another form. Not yet validated. */
  spec: JobSpec;
  files: SideFile[];
  warnings: string[];
}

export function translate(args: Arguments, properties: Properties, workingFolder: string): Translation {
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(message);
  const request = { args, properties, fileSystem: new FileSystem(properties), workingFolder, warn };
  refuseUnsupported(request);
  warnOfIgnored(request);

  const { input, splitSize, splits, inputKeySeparator, ignoreKey } = readingOf(request);
  const output = outputOf(request);
  const files = sideFilesOf(request);
  const { mapper, combiner, reducer, reducers } = programsOf(request, files);
  const sortMb = properties.integer("mapreduce.task.io.sort.mb");
  const spec: JobSpec = {
    input,
    output,
    env: hdfsUserOf([...input, output, ...files], properties),
    map: {
      command: commandOf(mapper),
      combineCommand: commandOf(combiner),
      splitSize,
      sortBuffer: sortMb === undefined ? undefined : `${Math.min(sortMb, MAX_SORT_MB)}Mi`,
      ...tuningOf("map", properties),
    },
    reduce: { command: commandOf(reducer), tasks: reducers, ...tuningOf("reduce", properties) },
    streaming: {
      map: { ...pipesOf("map", request), ignoreKey, identity: mapper === "identity" || undefined },
      reduce: { ...pipesOf("reduce", request), aggregate: reducer === "aggregate" || undefined },
      inputKeySeparator,
      ...(reducers > 0 ? orderingOf(request) : {}),
      ignoreExitStatus: properties.boolean("stream.non.zero.exit.is.failure") === false || undefined,
      reporterPrefix: properties.text("stream.stderr.reporter.prefix"),
      properties: exportedProperties(request, reducers),
      env: variablesOf(request),
      splits,
      maxFailedMapsPercent: properties.integer("mapreduce.map.failures.maxpercent") || undefined,
    },
  };
  return { spec, files, warnings: [...warnings] };
}

/** HDFS must see the user whose home the paths start at, and not a pod's. */
function hdfsUserOf(places: readonly { path: string }[], properties: Properties): JobSpec["env"] {
  const value = properties.word("mapreduce.job.user.name");
  const isOnHdfs = places.some(({ path }) => /^s?webhdfs:/i.test(path));
  return isOnHdfs && value ? [{ name: "HADOOP_USER_NAME", value }] : undefined;
}

function commandOf(program: Program): string[] | undefined {
  return Array.isArray(program) ? program : undefined;
}

function tuningOf(role: Role, properties: Properties): Omit<NonNullable<JobSpec["reduce"]>, "tasks"> {
  // To Hadoop, 0 and -1 say that there is no setting.
  const positive = (name: string, max = Number.POSITIVE_INFINITY): number | undefined => {
    const value = properties.integer(name) ?? 0;
    return value > 0 ? Math.min(value, max) : undefined;
  };
  const timeoutMs = properties.integer("mapreduce.task.timeout");
  const memoryMb = positive(`mapreduce.${role}.memory.mb`);
  const cpu = positive(`mapreduce.${role}.cpu.vcores`);
  return {
    maxPods: positive(`mapreduce.job.running.${role}.limit`, LIMITS.podsPerRole),
    maxAttempts: positive(`mapreduce.${role}.maxattempts`, MAX_ATTEMPTS),
    speculative: properties.boolean(`mapreduce.${role}.speculative`),
    progressTimeoutSeconds: timeoutMs && Math.min(Math.max(Math.ceil(timeoutMs / 1000), 0), 2 ** 31 - 1),
    resources: { requests: { memory: memoryMb && `${memoryMb}Mi`, cpu: cpu?.toString() } },
  };
}

function pipesOf(role: Role, request: Request): Omit<NonNullable<StreamingSpec["reduce"]>, "aggregate"> {
  const { properties } = request;
  const keyFields = properties.integer(`stream.num.${role}.output.key.fields`);
  return {
    input: framingOf(`stream.${role}.input`, request),
    output: framingOf(`stream.${role}.output`, request),
    inputSeparator: properties.text(`stream.${role}.input.field.separator`),
    outputSeparator: properties.text(`stream.${role}.output.field.separator`),
    keyFields: keyFields === undefined ? undefined : Math.max(keyFields, 1),
  };
}

function framingOf(
  property: string,
  { args, properties, warn }: Request,
): (typeof FRAMINGS)[number] | undefined {
  const name = args.first("io") ?? properties.text(property);
  const framing = FRAMINGS.find((known) => known === name?.toLowerCase());
  if (name !== undefined && !framing) {
    warn(`"${name}" is none of ${FRAMINGS.join(", ")}, so as in Hadoop it means text.`);
  }
  return framing;
}

function exportedProperties({ args, properties, warn }: Request, reducers: number): Record<string, string> {
  const inputs = args.all("input").join(",").slice(0, MAX_PATH_LIST_CHARS);
  const values: Property[] = [
    ["mapreduce.job.name", "streamjob"],
    ["mapreduce.job.queuename", "default"],
    ...properties.all,
    ["mapreduce.job.reduces", String(reducers)],
    ["mapreduce.input.fileinputformat.inputdir", inputs],
    ["mapreduce.output.fileoutputformat.outputdir", args.first("output") ?? ""],
  ];
  for (const [name] of values.filter(([name]) => CREDENTIAL.test(name))) {
    warn(`${name} is left out, since others may read the job. Give credentials as environment variables.`);
  }
  const limit = properties.integer("stream.jobconf.truncate.limit") ?? -1;
  const exported = withOldNames(values.filter(([name]) => !CREDENTIAL.test(name)));
  return Object.fromEntries(
    exported.map(([name, value]) => [name, limit < 0 ? value : value.slice(0, limit)]),
  );
}
