/** The variables through which Hadoop tells a command about its job and its task. */
import { join } from "node:path";
import type { TaskConfig } from "../../../platform/protocol/config.ts";
import type { Assignment } from "../../../platform/protocol/task.ts";
import { schemeOf } from "../../../storage/storage.ts";
import { SIDE_OUTPUT } from "../../output/left-files.ts";

type Property = [name: string, oldName: string, value: string | number | boolean];

export function commandEnvironment(
  config: TaskConfig,
  assignment: Assignment,
  folder: string,
  inherited: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const { properties = {}, env } = config.streaming;
  const own = [...taskProperties(config, assignment, folder), ...splitProperties(assignment)];
  const all = [
    ...Object.entries(properties),
    ...own.flatMap(([name, oldName, value]) => [name, oldName].map((each) => [each, String(value)] as const)),
  ];
  const variables = all.map(([name, value]) => [name.replace(/[^A-Za-z0-9]/g, "_"), value]);
  return { ...inherited, ...Object.fromEntries(variables), ...env, TMPDIR: inherited.TMPDIR };
}

function taskProperties(config: TaskConfig, { attempt }: Assignment, folder: string): Property[] {
  const jobId = config.streaming.properties?.["mapreduce.job.id"] ?? `job_${config.plannedAtMs}_0001`;
  const task = `${jobId.replace(/^job_/, "")}_${attempt.role[0]}_${String(attempt.index).padStart(6, "0")}`;
  return [
    ["mapreduce.job.id", "mapred.job.id", jobId],
    // Nothing tells which variables a command reads, so with this one each new file would change every task's key.
    ...(config.checkpoint
      ? []
      : [["mapreduce.job.maps", "mapred.map.tasks", config.maps] satisfies Property]),
    ["mapreduce.job.reduces", "mapred.reduce.tasks", config.reducers],
    ["mapreduce.job.local.dir", "job.local.dir", folder],
    ["mapreduce.output.fileoutputformat.outputdir", "mapred.output.dir", asUri(config.output.path)],
    ["mapreduce.task.id", "mapred.tip.id", `task_${task}`],
    ["mapreduce.task.attempt.id", "mapred.task.id", `attempt_${task}_${attempt.number}`],
    ["mapreduce.task.partition", "mapred.task.partition", attempt.index],
    ["mapreduce.task.ismap", "mapred.task.is.map", attempt.role === "map"],
    ["mapreduce.task.output.dir", "mapred.work.output.dir", join(folder, SIDE_OUTPUT)],
  ];
}

function splitProperties({ pieces: [first] }: Assignment): Property[] {
  if (!first) return [];
  return [
    ["mapreduce.map.input.file", "map.input.file", asUri(first.path)],
    ["mapreduce.map.input.start", "map.input.start", first.start],
    ["mapreduce.map.input.length", "map.input.length", first.end - first.start],
  ];
}

function asUri(path: string): string {
  return schemeOf(path) ? path : `file:${path}`;
}
