/** How a job's commands and its module's functions go together. */
import { JobError } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";

const SHUFFLE_EXPORTS = ["reduce", "combine", "partition"];

/** Throws where the job could be meant in two ways. Returns warnings of code that will not run. */
export function checkCode(
  { map, reduce, streaming }: JobSpec,
  exports: readonly string[],
  reducers: number,
): string[] {
  const exported = (name: string): string | false => exports.includes(name) && `the module's ${name}`;
  const aggregate = streaming?.reduce?.aggregate && "streaming.reduce.aggregate";
  const alternatives = [
    [map?.command && "map.command", streaming?.map?.identity && "streaming.map.identity"],
    [map?.combineCommand && "map.combineCommand", aggregate, exported("combine")],
    [reduce?.command && "reduce.command", aggregate],
    [streaming?.partitionBy !== undefined && "streaming.partitionBy", exported("partition")],
    // The fold would take keys that only tie for one key.
    [streaming?.sortBy && "streaming.sortBy", exported("combine")],
  ];
  for (const [first, second] of alternatives.map((names) => names.filter(Boolean))) {
    if (second)
      throw new JobError("InvalidSpec", `A job cannot have both ${first} and ${second}. Remove one.`);
  }

  const replaced = [
    map?.command && exported("map") && "map.command runs in place of the module's map.",
    reduce?.command && exported("reduce") && "reduce.command runs in place of the module's reduce.",
  ];
  const unused = [...SHUFFLE_EXPORTS.map(exported), reduce?.command && "reduce.command"].filter(Boolean);
  const mapOnly =
    reducers === 0 && unused.length > 0 && `reduce.tasks is 0, so ${unused.join(" and ")} will not run.`;
  return [...replaced, mapOnly].filter((warning) => typeof warning === "string");
}
