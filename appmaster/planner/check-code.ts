/** How a step's commands, its settings and its module's exports go together. */
import { JobError } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Step } from "../../api/steps.ts";
import type { CodePlaces } from "../../platform/protocol/config.ts";

/** A step may have one of each of these. */
const ALTERNATIVES = [
  ["map.command", "streaming.map.identity"],
  ["map.combineCommand", "streaming.reduce.aggregate", "the module's combine"],
  ["reduce.command", "streaming.reduce.aggregate"],
  ["streaming.partitionBy", "the module's partition", "sort.total"],
  ["streaming.partitionBy", "sort.groupBy"],
  // The fold would take keys that only tie for one key.
  ["streaming.sortBy", "the module's combine"],
  ["streaming.sortBy", "sort.groupBy"],
  ["streaming.sortBy", "sort.order"],
  // Rows have no key to combine them by.
  ["streaming.map.output: jsonl", "map.combineCommand", "streaming.reduce.aggregate"],
  ["streaming.reduce.output: jsonl", "map.combineCommand"],
  // A command prints no arrays.
  ["map.command", "sort.groupBy"],
  // Sampling the keys would spend calls on records whose results are thrown away.
  ["map.callsPerSecond", "sort.total"],
  ["an input's format", "the module's inputFormat"],
  ["output.format", "the module's outputFormat"],
];

const NEED_REDUCERS = [
  "the module's reduce",
  "the module's combine",
  "the module's partition",
  "reduce.command",
  "sort",
];

/** Throws where the step could be meant in two ways. Returns warnings of code that will not run. */
export function checkCode(
  spec: JobSpec,
  step: Step,
  functions: readonly string[],
  formats: CodePlaces,
): string[] {
  const formatNames = (["inputFormat", "outputFormat"] as const).filter(
    (name) => formats[name] !== undefined,
  );
  const exports = [...functions, ...formatNames].map((name) => `the module's ${name}`);
  const present = new Set([...settingsOf(spec, step), ...exports]);
  // A step without such calls only inherits the cap.
  if (!functions.includes("map") && !functions.includes("mapBatch")) present.delete("map.callsPerSecond");
  const among = (names: string[]): string[] => names.filter((name) => present.has(name));
  const subject = spec.steps ? `The step ${step.name}` : "A job";
  for (const [first, second] of ALTERNATIVES.map(among)) {
    if (second)
      throw new JobError("InvalidSpec", `${subject} cannot have both ${first} and ${second}. Remove one.`);
  }

  const warnings = ["map", "reduce"]
    .filter((role) => present.has(`${role}.command`) && functions.includes(role))
    .map((role) => `${role}.command runs in place of the module's ${role}.`);
  const unused = step.reduce.tasks === 0 ? among(NEED_REDUCERS) : [];
  if (unused.length > 0) warnings.push(`reduce.tasks is 0, so ${unused.join(" and ")} will not run.`);
  warnings.push(...idleCallSettings(spec, step, functions));
  return spec.steps ? warnings.map((warning) => `In the step ${step.name}, ${warning}`) : warnings;
}

/** A step that only inherits one of these is not meant by it. */
function idleCallSettings({ steps }: JobSpec, step: Step, functions: readonly string[]): string[] {
  const own = (steps ? steps[step.index]?.map : step.map) ?? {};
  const called = step.map.command ? undefined : ["map", "mapBatch"].find((name) => functions.includes(name));
  const idle = (["callAttempts", "callsPerSecond"] as const).filter((name) => own[name] && !called);
  const warnings = idle.map(
    (name) => `map.${name} has no effect, since no map or mapBatch of a module runs.`,
  );
  if (own.batchSize && called !== "mapBatch")
    warnings.push("map.batchSize has no effect, since no mapBatch runs.");
  return warnings;
}

function settingsOf({ input, output }: JobSpec, { map, reduce, streaming, sort }: Step): string[] {
  const settings = {
    "an input's format": input.some(({ format }) => format),
    "output.format": output.format,
    "map.callsPerSecond": map.callsPerSecond,
    "map.command": map.command,
    "map.combineCommand": map.combineCommand,
    "reduce.command": reduce.command,
    "streaming.map.identity": streaming?.map?.identity,
    "streaming.map.output: jsonl": streaming?.map?.output === "jsonl",
    "streaming.reduce.output: jsonl": streaming?.reduce?.output === "jsonl",
    "streaming.reduce.aggregate": streaming?.reduce?.aggregate,
    "streaming.partitionBy": streaming?.partitionBy !== undefined,
    "streaming.sortBy": streaming?.sortBy,
    sort,
    "sort.groupBy": sort?.groupBy,
    "sort.order": sort?.order,
    "sort.total": sort?.total,
  };
  return Object.entries(settings).flatMap(([name, value]) => (value ? [name] : []));
}
